package dev.tidewater.parquet.internal;

import dev.tidewater.column.Column;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import java.util.Arrays;

/** The definition and repetition levels of the page that is being filled. */
final class Levels {
    private static final short[] NONE = {};

    private final Leaf leaf;
    private short[] definitions = NONE;
    private short[] repetitions = NONE;
    private int count;
    // True while the page has had neither a null nor a list, and so needs no arrays.
    private boolean implicit = true;

    Levels(Leaf leaf) {
        this.leaf = leaf;
    }

    /** The page's entries: values, nulls and empty lists. */
    int count() {
        return count;
    }

    long retainedBytes() {
        return (long) Short.BYTES * (definitions.length + repetitions.length);
    }

    /** Appends the levels of some rows, given the columns from the top-level one down to the leaf. */
    void append(Column[] path, int from, int to) {
        if (leaf.maxRepetition > 0) {
            implicit = false;
            appendNested(path, 0, from, to, 0, 0);
        } else if (implicit && path[path.length - 1].nullCount() == 0) {
            // A null struct has null fields, so the leaf speaks for its parents.
            count += to - from;
        } else {
            appendFlat(path, from, to);
        }
    }

    private void appendFlat(Column[] path, int from, int to) {
        reserve(to - from);
        short[] levels = definitions;
        int shift = count - from;
        Arrays.fill(levels, implicit ? 0 : count, to + shift, (short) leaf.maxDefinition);
        implicit = false;
        for (int depth = 0; depth < path.length; depth++) {
            if (path[depth].nullCount() == 0) {
                continue;
            }
            boolean[] nulls = path[depth].nulls();
            if (leaf.steps[depth].optional()) {
                for (int row = from; row < to; row++) {
                    levels[row + shift] -= (short) (nulls[row] ? 1 : 0);
                }
            } else {
                for (int row = from; row < to; row++) {
                    if (nulls[row] && (depth == 0 || !path[depth - 1].isNull(row))) {
                        throw nullInRequired(depth);
                    }
                }
            }
        }
        count += to - from;
    }

    // Visits sibling rows of one column on the path. The first continues at one repetition level, the others at
    // another.
    private void appendNested(Column[] path, int depth, int from, int to, int firstRepetition, int laterRepetition) {
        Column column = path[depth];
        Leaf.Step step = leaf.steps[depth];
        boolean isLeaf = depth == path.length - 1;
        if (column instanceof RepeatedColumn list && isFilledBelow(path, depth)) {
            appendFilled(list, depth, from, to, firstRepetition, laterRepetition);
            return;
        }
        if (column instanceof StructColumn && column.nullCount() == 0) {
            appendNested(path, depth + 1, from, to, firstRepetition, laterRepetition);
            return;
        }
        int repetition = firstRepetition;
        for (int row = from; row < to; row++) {
            if (column.isNull(row)) {
                if (!step.optional()) {
                    throw nullInRequired(depth);
                }
                add(step.definition() - 1, repetition);
            } else if (isLeaf) {
                add(step.definition(), repetition);
            } else if (!(column instanceof RepeatedColumn list)) {
                appendNested(path, depth + 1, row, row + 1, repetition, repetition);
            } else if (list.start(row) == list.end(row)) {
                add(step.definition(), repetition);
            } else {
                appendNested(path, depth + 1, list.start(row), list.end(row), repetition, step.repetition() + 1);
            }
            repetition = laterRepetition;
        }
    }

    // Whether the elements of this list or map have neither lists nor nulls on the way to the leaf.
    private boolean isFilledBelow(Column[] path, int depth) {
        // A null struct has null fields, so the leaf speaks for its parents.
        return leaf.steps[depth + 1].repetition() == leaf.maxRepetition && path[path.length - 1].nullCount() == 0;
    }

    // Then all entries but the first of each row are alike, and no branch need depend on a row's length.
    private void appendFilled(
            RepeatedColumn list, int depth, int from, int to, int firstRepetition, int laterRepetition) {
        Leaf.Step step = leaf.steps[depth];
        int[] offsets = list.offsets();
        int most = Math.addExact(offsets[to] - offsets[from], to - from);
        reserve(most);
        Arrays.fill(definitions, count, count + most, (short) leaf.maxDefinition);
        Arrays.fill(repetitions, count, count + most, (short) leaf.maxRepetition);
        int next = count;
        for (int row = from; row < to; row++) {
            int isNull = list.isNull(row) ? 1 : 0;
            if (!step.optional() && isNull == 1) {
                throw nullInRequired(depth);
            }
            int length = offsets[row + 1] - offsets[row];
            int isEmpty = (length - 1) >>> (Integer.SIZE - 1);
            definitions[next] -= (short) (isEmpty * (leaf.maxDefinition - step.definition()) + isNull);
            repetitions[next] = (short) (row == from ? firstRepetition : laterRepetition);
            next += length + isEmpty;
        }
        count = next;
    }

    private void add(int definition, int repetition) {
        if (count == definitions.length) {
            reserve(1);
        }
        definitions[count] = (short) definition;
        repetitions[count++] = (short) repetition;
    }

    private void reserve(int more) {
        int needed = Math.addExact(count, more);
        if (needed > definitions.length) {
            int capacity = Math.max(needed, definitions.length + definitions.length / 2 + 8);
            definitions = Arrays.copyOf(definitions, capacity);
            if (leaf.maxRepetition > 0) {
                repetitions = Arrays.copyOf(repetitions, capacity);
            }
        }
    }

    private IllegalArgumentException nullInRequired(int depth) {
        return new IllegalArgumentException("Required field '" + leaf.steps[depth].name() + "' holds a null");
    }

    /** Appends the levels to the workspace's page, and starts over. */
    void drainTo(Workspace workspace) {
        encode(repetitions, leaf.maxRepetition, workspace);
        encode(definitions, leaf.maxDefinition, workspace);
        count = 0;
        implicit = true;
    }

    private void encode(short[] levels, int maxLevel, Workspace workspace) {
        if (maxLevel == 0) {
            return;
        }
        Bytes out = workspace.page;
        out.writeInt(0);
        int start = out.size;
        int width = RunLengthEncoder.widthOf(maxLevel);
        if (implicit) {
            RunLengthEncoder.run(maxLevel, count, width, out);
        } else {
            int[] widened = workspace.ints(count);
            for (int i = 0; i < count; i++) {
                widened[i] = levels[i];
            }
            RunLengthEncoder.encode(widened, count, width, out);
        }
        Bytes.putInt(out.array, start - Integer.BYTES, out.size - start);
    }
}
