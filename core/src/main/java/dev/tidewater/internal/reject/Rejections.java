package dev.tidewater.internal.reject;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.DeadLetters;
import dev.tidewater.Flow;
import dev.tidewater.Sink;
import dev.tidewater.column.Batch;
import dev.tidewater.internal.engine.TaskOutputs;
import dev.tidewater.internal.side.Anchor;
import dev.tidewater.internal.transform.Picker;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Envelopes;
import dev.tidewater.spi.MessageSink;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.Staged;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one task does with bad records: passes over those that were named, and sets the others aside or stops. */
public final class Rejections implements AutoCloseable {
    /** The step of a record that the sink refused. */
    public static final String WRITING = "write";

    private static final Logger LOG = LoggerFactory.getLogger(Rejections.class);
    private static final String READING = "read";
    private static final int LONGEST_CAUSE = 4000;

    private final Flow flow;
    private final @Nullable DeadLetters settings;
    private final @Nullable Anchor anchor;
    private final Map<String, Set<Long>> skips;
    private final LongSupplier memoryLimit;
    private final ObjLongConsumer<Counter> counts;
    private final @Nullable Flood flood;
    // Of the batch that is on its way.
    private final Set<Long> rejected = new HashSet<>();
    private @Nullable Batch read;
    private @Nullable Envelopes envelopes;
    private @Nullable Letters letters;
    private @Nullable Letter last;
    private long unobservedRecords;
    private long unobservedLetters;
    private long rowsRefusedBySink;
    private boolean stopping;

    public Rejections(Flow flow, TaskOutputs outputs, LongSupplier memoryLimit, ObjLongConsumer<Counter> counts) {
        this.flow = flow;
        this.settings = outputs.deadLetters();
        this.anchor = outputs.anchor();
        this.skips = outputs.skips();
        this.memoryLimit = memoryLimit;
        this.counts = counts;
        flood = settings == null ? null : new Flood(settings);
    }

    /** Creates the dead letters' destination if asked to, and checks that it can take them. */
    public static void prepare(DeadLetters settings, String pipeline, boolean create) {
        if (settings.sink() instanceof MessageSink topic) {
            if (create) {
                topic.openAppender().close();
            }
            return;
        }
        try (SinkCommitter table = settings.sink().openCommitter(pipeline, LetterTable.SCHEMA)) {
            if (create) {
                table.ensureDestination();
            }
        }
    }

    /** Whether bad records are set aside. */
    public boolean areTaken() {
        return settings != null;
    }

    /** Turns to a batch from the source, and returns it without the records that are to be skipped. */
    public Batch begin(Batch batch, @Nullable Envelopes itsEnvelopes) {
        read = batch;
        envelopes = itsEnvelopes;
        unobservedRecords += batch.size();
        rejected.clear();
        Set<Long> named = skips.get(batch.split());
        if (named == null) {
            return batch;
        }
        return new Picker().without(batch, offset -> named.contains(offset) && skip(batch.split(), offset));
    }

    /** Takes a record that the source could make no row of. */
    public void rejectUnread(BadRecordException error, @Nullable Envelope message) {
        String split = error.split().orElseThrow(() -> error);
        long offset = error.offset().orElseThrow();
        counts.accept(Counter.ROWS_READ, 1);
        unobservedRecords++;
        if (skips.getOrDefault(split, Set.of()).contains(offset)) {
            skip(split, offset);
        } else {
            requireTaken(error);
            send(error, READING, message, message == null ? Letter.Payload.NONE : Letter.Payload.RAW, () -> null);
        }
    }

    /** Stops the run if too many of the latest records were bad. Call it between polls. */
    public void checkRate() {
        if (flood != null) {
            flood.observe(unobservedRecords, unobservedLetters, this::describeLast);
            unobservedRecords = 0;
            unobservedLetters = 0;
        }
    }

    /** How many rows the sink has refused so far, with all others of their records that came with them. */
    public long rowsRefusedBySink() {
        return rowsRefusedBySink;
    }

    public boolean isFull() {
        return letters != null && letters.isFull();
    }

    /** As {@link Letters#flush}. */
    public List<Staged> flush(@Nullable List<SplitRange> unstored) {
        return letters == null ? List.of() : letters.flush(unstored);
    }

    @Override
    public void close() {
        if (letters != null) {
            letters.close();
        }
    }

    boolean isRejected(long offset) {
        return !rejected.isEmpty() && rejected.contains(offset);
    }

    /** Sets aside the records that an error names, or throws it if they cannot be. */
    void rejectAll(BadRecordException errors, Batch part, String step) {
        int before = rejected.size();
        for (BadRecordException error : errors.all()) {
            requireTaken(error);
            int rows = error.split().filter(part.split()::equals).isEmpty()
                    ? 0
                    : rowsOf(part, error.offset().orElseThrow());
            if (rows == 0) {
                // Trying again would change nothing. A writer that has failed for good repeats its error like this.
                throw stop(error);
            }
            long offset = error.offset().orElseThrow();
            if (rejected.add(offset)) {
                rowsRefusedBySink += step.equals(WRITING) ? rows : 0;
                Batch source = Objects.requireNonNull(read);
                Envelope message =
                        envelopes == null ? null : envelopes.at(offset).orElse(null);
                Letter.Payload payload = message == null ? Letter.Payload.ROW : Letter.Payload.RAW;
                send(error, step, message, payload, () -> RowJson.of(source, firstRowOf(source, offset)));
            }
        }
        if (rejected.size() == before) {
            throw stop(errors);
        }
    }

    private void requireTaken(BadRecordException error) {
        if (settings == null
                || stopping
                || error.getCause() instanceof Error
                || Thread.currentThread().isInterrupted()) {
            throw stop(error);
        }
    }

    // The error passes through the sieves of the earlier steps on its way out, and none of them may try again.
    private BadRecordException stop(BadRecordException error) {
        stopping = true;
        return error;
    }

    private void send(
            BadRecordException error,
            String step,
            @Nullable Envelope message,
            Letter.Payload payload,
            Supplier<@Nullable ByteBuffer> withoutMessage) {
        String split = error.split().orElseThrow();
        long offset = error.offset().orElseThrow();
        if (Objects.requireNonNull(settings).keepsPayload()) {
            String reason = error.reason();
            String cause = reason.length() > LONGEST_CAUSE ? reason.substring(0, LONGEST_CAUSE) + "..." : reason;
            ByteBuffer value = message == null ? withoutMessage.get() : message.value();
            last = new Letter(split, offset, step, cause, message, payload, value);
        } else {
            last = new Letter(split, offset, step, withoutValues(error), message, Letter.Payload.NONE, null);
        }
        letters().add(last);
        unobservedLetters++;
        counts.accept(Counter.DEAD_LETTERS, 1);
    }

    /** Any word of a reason may be from the record, so this is built only of a class's name and a known column's. */
    private String withoutValues(BadRecordException error) {
        Throwable thrown = error.getCause();
        if (thrown != null) {
            return thrown.getClass().getName() + " was thrown";
        }
        Schema schema = flow.source().schema();
        return schema.columns().stream()
                .map(column -> "'" + column.name() + "'")
                .filter(name -> error.reason().startsWith("field " + name)
                        || error.reason().startsWith("column " + name))
                .findFirst()
                .map(name -> "field " + name + " does not fit")
                .orElse("the record does not fit");
    }

    private Letters letters() {
        if (letters == null) {
            Sink sink = Objects.requireNonNull(settings).sink();
            LOG.warn("Pipeline '{}' is setting bad records aside in {}. {}", flow.name(), sink, describeLast());
            letters = sink instanceof MessageSink topic
                    ? new LetterTopic(topic, flow.name())
                    : new LetterTable(sink, Objects.requireNonNull(anchor), () -> memoryLimit.getAsLong() / 8);
        }
        return letters;
    }

    private String describeLast() {
        return last == null
                ? ""
                : "The latest is " + last.split() + ", offset " + last.offset() + ": " + last.cause() + ". ";
    }

    private boolean skip(String split, long offset) {
        LOG.warn("Pipeline '{}' skips {}, offset {}, as it was told to", flow.name(), split, offset);
        counts.accept(Counter.SKIPPED_RECORDS, 1);
        return true;
    }

    private static int rowsOf(Batch batch, long offset) {
        return firstRowOf(batch, offset + 1) - firstRowOf(batch, offset);
    }

    /** The first row at or after an offset. */
    private static int firstRowOf(Batch batch, long offset) {
        int row = Arrays.binarySearch(batch.offsets().values(), 0, batch.size(), offset);
        while (row > 0 && batch.offsets().get(row - 1) == offset) {
            row--;
        }
        return row < 0 ? -row - 1 : row;
    }
}
