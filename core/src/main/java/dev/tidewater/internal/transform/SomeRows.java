package dev.tidewater.internal.transform;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Stage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** Runs a stage on chosen rows of a batch, and finds what became of each. */
final class SomeRows {
    static final int NONE = -1;

    private final Stage stage;
    private final Object step;
    private final Picker picker = new Picker();
    private final LongColumn numbers = new LongColumn();
    private int[] chosen = {};
    private int[] places = {};

    SomeRows(Stage stage, Object step) {
        this.stage = stage;
        this.step = step;
    }

    /** For each row of the last input, its row in the result, or {@link #NONE} if it was left out or dropped. */
    int[] places() {
        return places;
    }

    Batch apply(Batch input, IntPredicate wanted, Consumer<BadRecordException> rejects) {
        if (places.length < input.size()) {
            places = new int[input.size()];
            chosen = new int[input.size()];
        }
        Arrays.fill(places, 0, input.size(), NONE);
        picker.clear();
        int count = 0;
        for (int row = 0; row < input.size(); row++) {
            if (wanted.test(row)) {
                picker.pick(row);
                chosen[count++] = row;
            }
        }
        if (count == 0) {
            return new Batch(stage.schema(), Columns.of(stage.schema().asStruct()), input.split(), new LongColumn());
        }
        Batch some = picker.from(input);
        boolean distinct = ascend(some.offsets());
        Batch result = distinct ? applyWhole(stage, some, rejects) : applyNumbered(some, rejects);
        match(distinct ? some.offsets() : numbers, result.offsets());
        return result;
    }

    /** Applies a stage in one piece. A user's function goes on past a bad record, so that no row meets it twice. */
    static Batch applyWhole(Stage stage, Batch input, Consumer<BadRecordException> rejects) {
        return stage instanceof UserFaults.RowStage rows ? rows.applyRejecting(input, rejects) : stage.apply(input);
    }

    /** Results are told apart by their offsets, so rows that share a record need numbers of their own. */
    private Batch applyNumbered(Batch some, Consumer<BadRecordException> rejects) {
        numbers.clear();
        for (int row = 0; row < some.size(); row++) {
            numbers.append(row);
        }
        List<BadRecordException> errors = new ArrayList<>();
        Batch result;
        try {
            result = applyWhole(stage, new Batch(some.schema(), some.columns(), some.split(), numbers), errors::add);
        } catch (BadRecordException e) {
            throw inRecord(e, some);
        }
        errors.forEach(error -> rejects.accept(inRecord(error, some)));
        return result;
    }

    private static BadRecordException inRecord(BadRecordException numbered, Batch some) {
        return numbered.offset().isEmpty()
                ? numbered
                : numbered.at(
                        some.split(), some.offsets().get((int) numbered.offset().getAsLong()));
    }

    private void match(LongColumn given, LongColumn returned) {
        int next = 0;
        for (int row = 0; row < returned.size(); row++) {
            while (next < given.size() && given.get(next) != returned.get(row)) {
                next++;
            }
            if (next == given.size()) {
                throw new PipelineException("\"" + step + "\" made several rows of one, or changed their order."
                        + " On the way to a sink that upserts, a step gives each change one row at most.");
            }
            places[chosen[next++]] = row;
        }
    }

    private static boolean ascend(LongColumn offsets) {
        for (int row = 1; row < offsets.size(); row++) {
            if (offsets.get(row) <= offsets.get(row - 1)) {
                return false;
            }
        }
        return true;
    }
}
