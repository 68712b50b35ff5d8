package dev.tidewater.spi.engine;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.Flow;
import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.column.Batch;
import dev.tidewater.internal.engine.Activity;
import dev.tidewater.internal.engine.HandOverWriter;
import dev.tidewater.internal.engine.MemoryBudget;
import dev.tidewater.internal.engine.Steps;
import dev.tidewater.internal.engine.TaskOutputs;
import dev.tidewater.internal.reject.Rejections;
import dev.tidewater.internal.side.Anchor;
import dev.tidewater.internal.side.Tally;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Envelopes;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.TransactionalWriter;
import dev.tidewater.spi.TransientException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The task loop: reads its ranges, transforms the batches and writes them, all on the calling thread. An engine calls
 * {@link #poll} over and over, and {@link #flush} when it wants to commit.
 *
 * <p>One thread uses a task. After it has thrown it can only be closed, and the run recovers by a new claim.
 */
public final class Task implements AutoCloseable {
    private final String pipeline;
    private final Source source;
    private final long generation;
    private final Rejections rejections;
    private final Steps steps;
    private final @Nullable Tally tally;
    private final MemoryBudget.Share memory;
    private final SinkWriter writer;
    private final SplitReader.Output output = new ReaderOutput();
    private final Map<String, Cursor> cursors = new LinkedHashMap<>();
    private final Map<Counter, Long> counts = new EnumMap<>(Counter.class);
    private final Map<String, Instant> lastTimes = new HashMap<>();
    private @Nullable SplitReader reader;
    private long unnoted;
    private int unfinished;
    private int behind;
    private boolean moved;
    private boolean failed;

    /** Connects to the sink. The source is connected with the first assignment. */
    public Task(TaskSpec spec) {
        pipeline = spec.flow().name();
        source = spec.flow().source();
        generation = spec.generation();
        TaskOutputs outputs = TaskOutputs.of(spec.writers());
        Anchor anchor = outputs.anchor();
        tally = anchor == null ? null : new Tally(anchor);
        memory = MemoryBudget.OF_THIS_JVM.join();
        try {
            rejections = new Rejections(spec.flow(), outputs, memory, this::add);
            steps = new Steps(spec.flow(), rejections, this::add);
            writer = outputs.open(memory, rejections);
        } catch (RuntimeException | Error e) {
            memory.close();
            throw e;
        }
    }

    /** A task that lends its batches to the engine instead of a sink. Its results serve only for their ranges. */
    public static Task handingOver(Flow flow, Consumer<Batch> rows) {
        return new Task(
                new TaskSpec(flow, memoryLimit -> new HandOverWriter((batch, envelopes) -> rows.accept(batch)), 0));
    }

    /** Adds ranges to read, of splits that this task is not reading. */
    public void assign(List<Assignment> work) {
        beginStep();
        for (Assignment assignment : work) {
            if (cursors.putIfAbsent(assignment.split(), new Cursor(assignment)) != null) {
                throw new IllegalArgumentException("This task already has a range of " + assignment.split());
            }
            unfinished++;
            behind += assignment.backlog() > 0 ? 1 : 0;
        }
        if (reader == null) {
            reader = source.openReader();
        }
        List<SplitRange> whole = work.stream().map(Assignment::range).toList();
        List<SplitRange> ranges = whole;
        if (writer instanceof TransactionalWriter transactional) {
            ranges = skipStored(whole, unlessFenced(() -> transactional.take(generation, whole)));
        }
        if (!ranges.isEmpty()) {
            reader.assign(ranges);
        }
        failed = false;
    }

    /** Moves a little data, waiting at most about this long for some. */
    public void poll(Duration timeout) {
        if (reader == null) {
            throw new IllegalStateException("This task has been assigned nothing to read");
        }
        beginStep();
        reader.poll(timeout, output);
        rejections.checkRate();
        failed = false;
    }

    /** Transforms and writes a batch of {@link EngineRows}. */
    public void push(Batch batch) {
        beginStep();
        output.emit(batch);
        failed = false;
    }

    /** A counter's value since the last flush, for an engine's live metrics. */
    public long count(Counter counter) {
        return counts.getOrDefault(counter, 0L);
    }

    /** Whether every range has been read to its end. */
    public boolean isDone() {
        return unfinished == 0;
    }

    /** Whether all has been read that the splits held when they were found. */
    public boolean hasCaughtUp() {
        return behind == 0;
    }

    /** Whether any offset has moved since the last flush. */
    public boolean hasMoved() {
        return moved;
    }

    /** Whether the sink would like a commit now. */
    public boolean isFull() {
        return writer.isFull() || rejections.isFull();
    }

    /** Whether {@link #flush} is itself a commit, so that a full task can flush and read on. */
    public boolean commitsItself() {
        return writer instanceof TransactionalWriter;
    }

    /** Makes the rows since the last flush durable, and returns them with their ranges, ready to commit. */
    public TaskResult flush() {
        beginStep();
        List<Staged> staged = new ArrayList<>(writer.flush());
        List<SplitRange> ranges = new ArrayList<>();
        List<SplitRange> unstored = new ArrayList<>();
        Map<String, String> identity = new HashMap<>();
        for (Cursor cursor : cursors.values()) {
            SplitRange whole = cursor.assignment.range();
            if (cursor.next > cursor.flushed) {
                ranges.add(new SplitRange(whole.split(), cursor.flushed, cursor.next));
                if (cursor.flushed == whole.from()) {
                    identity.putAll(cursor.assignment.sourceIdentity());
                }
            }
            if (cursor.next > cursor.stored) {
                unstored.add(new SplitRange(whole.split(), cursor.stored, cursor.next));
            }
            cursor.flushed = cursor.next;
            cursor.stored = cursor.next;
        }
        cursors.values()
                .removeIf(cursor -> cursor.next == cursor.assignment.range().to());
        staged.addAll(rejections.flush(commitsItself() ? unstored : null));
        if (tally != null) {
            staged.add(tally.flush());
        }
        staged.forEach(part -> add(Counter.BYTES_WRITTEN, part.bytes()));
        if (writer instanceof TransactionalWriter transactional && !unstored.isEmpty()) {
            add(Counter.BYTES_WRITTEN, unlessFenced(() -> transactional.commit(unstored, identity)));
        }
        TaskResult result = new TaskResult(
                generation,
                ranges,
                Map.copyOf(identity),
                List.copyOf(staged),
                Map.copyOf(counts),
                Map.copyOf(lastTimes));
        lastTimes.clear();
        counts.clear();
        moved = false;
        failed = false;
        return result;
    }

    /** Disconnects, and drops the rows since the last flush. */
    @Override
    public void close() {
        try (memory;
                rejections;
                writer) {
            if (reader != null) {
                reader.close();
            }
        }
    }

    // An earlier try of this task may have committed part of its ranges, and never reported it.
    private List<SplitRange> skipStored(List<SplitRange> ranges, Map<String, Long> stored) {
        List<SplitRange> rest = new ArrayList<>();
        for (SplitRange range : ranges) {
            String split = range.split().id();
            long from = Math.max(range.from(), stored.getOrDefault(split, range.from()));
            output.advance(split, from);
            Objects.requireNonNull(cursors.get(split)).stored = from;
            if (from < range.to()) {
                rest.add(new SplitRange(range.split(), from, range.to()));
            }
        }
        return rest;
    }

    // The next claim finds out whether this run has merely recovered, or has been taken over.
    private static <T> T unlessFenced(Supplier<T> step) {
        try {
            return step.get();
        } catch (PositionConflictException e) {
            throw new TransientException("a task was fenced by a later claim", e);
        }
    }

    // A step that throws may leave rows without their offsets, so the task stays failed unless the step completes.
    private void beginStep() {
        if (failed) {
            throw new IllegalStateException("This task has failed, and can only be closed");
        }
        failed = true;
    }

    private void add(Counter counter, long amount) {
        if (amount != 0) {
            counts.merge(counter, amount, Long::sum);
        }
    }

    private static final class Cursor {
        final Assignment assignment;
        long flushed;
        long stored;
        long next;

        Cursor(Assignment assignment) {
            this.assignment = assignment;
            flushed = assignment.range().from();
            stored = flushed;
            next = flushed;
        }
    }

    private final class ReaderOutput implements SplitReader.Output {
        @Override
        public void emit(Batch read) {
            note(read);
            steps.run(read, null, writer);
        }

        @Override
        public void emit(Batch read, Envelopes envelopes) {
            note(read);
            envelopes.lastTime().ifPresent(time -> lastTimes.put(read.split(), time));
            steps.run(read, envelopes, writer);
        }

        @Override
        public void reject(BadRecordException error, @Nullable Envelope envelope) {
            rejections.rejectUnread(error, envelope);
            if (tally != null) {
                tally.add(error.split().orElseThrow(), error.offset().orElseThrow());
            }
        }

        @Override
        public void advance(String split, long nextOffset) {
            Cursor cursor = cursors.get(split);
            if (cursor == null
                    || nextOffset < cursor.next
                    || nextOffset > cursor.assignment.range().to()) {
                throw new PipelineException("The source moved " + split + " to offset " + nextOffset
                        + ", which is backwards or outside the range that it was given");
            }
            behind -= reaches(cursor, nextOffset, cursor.assignment.backlogEnd()) ? 1 : 0;
            unfinished -= reaches(cursor, nextOffset, cursor.assignment.range().to()) ? 1 : 0;
            moved |= nextOffset > cursor.next;
            cursor.next = nextOffset;
            Activity.note(pipeline, unnoted, split, cursor.assignment.range().from(), nextOffset);
            unnoted = 0;
        }

        @Override
        public boolean storesProgress() {
            return !(writer instanceof HandOverWriter);
        }

        @Override
        public void count(Counter counter, long amount) {
            add(counter, amount);
            if (counter == Counter.TOMBSTONES) {
                add(Counter.ROWS_READ, amount);
                add(Counter.ROWS_DROPPED, amount);
            }
        }

        private void note(Batch read) {
            unnoted += read.size();
            if (tally != null) {
                tally.add(read);
            }
        }

        private static boolean reaches(Cursor cursor, long nextOffset, long mark) {
            return cursor.next < mark && nextOffset >= mark;
        }
    }
}
