package dev.tidewater.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.Flow;
import dev.tidewater.Format;
import dev.tidewater.Pipeline;
import dev.tidewater.column.JavaValues;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.Failures;
import dev.tidewater.spi.engine.Task;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Runs a flow's transforms on the calling thread, with no server and no engine. The flow's source is asked for its
 * schema and never opened. The checks at start, the task loop and the errors are those of a real run.
 *
 * <pre>{@code
 * Flow flow = Pipeline.named("clicks").read(topic.format(json)).filter("user_id > 0");
 * List<Map<String, Object>> out = TransformDriver.of(flow).messages(json, "{\"user_id\": 7}");
 * }</pre>
 *
 * <p>Values are of the classes that {@link JavaValues} lists. A row comes out as a map from column name to value, in
 * column order. Errors name the split {@code input}, and a row's or message's index as its offset.
 */
public final class TransformDriver {
    private static final String SPLIT = "input";

    private final Flow flow;

    private TransformDriver(Flow flow) {
        this.flow = flow;
    }

    /** A driver for this flow. It keeps nothing from one call to the next. */
    public static TransformDriver of(Flow flow) {
        return new TransformDriver(flow);
    }

    /** Transforms rows, each with a value for every column of the source, in order. */
    public List<Map<String, @Nullable Object>> rows(List<?>... rows) {
        MemorySource source = MemorySource.of(flow.origin().schema());
        for (List<?> row : rows) {
            source.append(SPLIT, row.toArray());
        }
        return run(source);
    }

    /** Decodes and transforms messages of UTF-8 text. A null is a tombstone. */
    public List<Map<String, @Nullable Object>> messages(Format format, @Nullable String... messages) {
        byte[][] encoded = new byte[messages.length][];
        for (int i = 0; i < messages.length; i++) {
            String message = messages[i];
            if (message != null) {
                encoded[i] = message.getBytes(UTF_8);
            }
        }
        return messages(format, encoded);
    }

    /**
     * Decodes and transforms messages. A null is a tombstone.
     *
     * @throws IllegalArgumentException if the source has other columns than the format, such as a key or an offset
     */
    public List<Map<String, @Nullable Object>> messages(Format format, byte[]... messages) {
        List<String> sourceColumns = names(flow.origin().schema());
        if (!sourceColumns.equals(names(format.schema()))) {
            throw new IllegalArgumentException("The source has the columns " + sourceColumns + " and the format gives "
                    + names(format.schema()) + ". Pass whole rows to rows(...) instead.");
        }
        MemorySource source = MemorySource.of(flow.origin().schema());
        Decoder decoder = format.decoder();
        for (byte[] message : messages) {
            if (message == null) {
                source.appendTombstone(SPLIT);
            } else {
                decodeInto(source, decoder, message);
            }
        }
        return run(source);
    }

    private static void decodeInto(MemorySource source, Decoder decoder, byte[] message) {
        try {
            decoder.decode(message, 0, message.length);
            source.append(
                    SPLIT,
                    decoder.columns().stream()
                            .map(column -> JavaValues.get(column, 0))
                            .toArray());
            decoder.clear();
        } catch (BadRecordException e) {
            source.appendBadRecord(SPLIT, e.reason());
        }
    }

    private List<Map<String, @Nullable Object>> run(MemorySource source) {
        MemorySink sink = MemorySink.create();
        try (Coordinator coordinator = submit(flow.withOrigin(source).write(sink))) {
            move(coordinator);
        }
        List<String> names = names(flow.schema());
        return sink.rows().stream().map(row -> byName(names, row)).toList();
    }

    private Coordinator submit(Pipeline pipeline) {
        try {
            return Coordinator.submit(pipeline, true);
        } catch (RuntimeException e) {
            throw Failures.cannotStart(flow.name(), e);
        }
    }

    private void move(Coordinator coordinator) {
        Claim claim = coordinator.claim();
        try (Task task = new Task(claim.tasks())) {
            task.assign(claim.work());
            while (!task.isDone()) {
                task.poll(Duration.ZERO);
            }
            coordinator.commit(List.of(task.flush()));
        } catch (RuntimeException e) {
            throw Failures.stopped(flow.name(), e);
        }
    }

    private static Map<String, @Nullable Object> byName(List<String> names, Row row) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            values.put(names.get(i), row.values().get(i));
        }
        return Collections.unmodifiableMap(values);
    }

    private static List<String> names(Schema schema) {
        return schema.columns().stream().map(Types.NestedField::name).toList();
    }
}
