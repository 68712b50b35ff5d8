package dev.tidewater.text;

import dev.tidewater.FileFormat;
import dev.tidewater.Format;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.FileEncoder;
import dev.tidewater.spi.FileInput;
import dev.tidewater.spi.Learner;
import dev.tidewater.text.internal.Inference;
import dev.tidewater.text.internal.InferredFiles;
import dev.tidewater.text.internal.JsonDecoder;
import dev.tidewater.text.internal.JsonLearner;
import dev.tidewater.text.internal.Projection;
import dev.tidewater.text.internal.SkippedNames;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * JSON objects whose columns come from the messages. {@link Json#inferred()} returns one.
 *
 * <pre>{@code
 * Json.inferred().types("price decimal(9,2)").asMap("labels").asText("payload")
 * }</pre>
 *
 * <p>A field at any depth gets a column when it first has a value. A column then keeps its name and type; a value that
 * it cannot hold exactly goes to a sibling, such as {@code id_string} beside {@code id}.
 *
 * <p>Options name a field by its path in the message, in its exact case: {@code order.total}, or {@code items.price}
 * for a field of the objects in a list or a map.
 */
public final class InferredJson implements Format, FileFormat {
    private static final long serialVersionUID = 1L;

    private final Inference inference;
    private final String learned;
    private final SkippedNames skippedNames = new SkippedNames();
    private transient volatile @Nullable Schema schema;

    InferredJson(Inference inference, String learned) {
        this.inference = inference;
        this.learned = learned;
    }

    /**
     * Declares the types of some fields, which are then read as by {@link Json#of}: a value that does not fit is a bad
     * record. Their columns still wait for a first value.
     *
     * @param fields as for {@link Json#of}, with a path in backticks: {@code zip string, `order.total` decimal(9,2)}
     */
    public InferredJson types(String fields) {
        return with(inference.withTypes(fields));
    }

    /** As {@link Json#epoch}, for a field that {@link #types} has declared. */
    public InferredJson epoch(String field, ChronoUnit unit) {
        return with(inference.withPins(inference.pinsToSpell(field).withEpoch(field, unit)));
    }

    /** As {@link Json#pattern}, for a field that {@link #types} has declared. */
    public InferredJson pattern(String field, String pattern) {
        return with(inference.withPins(inference.pinsToSpell(field).withPattern(field, pattern)));
    }

    /**
     * Keeps an object whose keys are data as one map, and infers the type of its values.
     *
     * @param path of a field, or of what it holds: {@code rows.element} in a list, {@code counts.value} in a map
     */
    public InferredJson asMap(String path) {
        return with(inference.withMap(path));
    }

    /** Keeps a field's values in one string column, as the JSON text that the message has. */
    public InferredJson asText(String path) {
        return with(inference.withText(path));
    }

    /** Sets the most columns, nested ones included. A message that needs more is a bad record. The default is 1,000. */
    public InferredJson maxColumns(int columns) {
        return with(inference.withMaxColumns(columns));
    }

    /**
     * Sets the size above which a message is a bad record. The default is a 32nd of the heap, up to 64 MiB. A Kafka
     * source refuses a message above a 16th of the heap whatever this says.
     */
    public InferredJson maxMessageBytes(int bytes) {
        return with(inference.withPins(inference.pins().withMaxMessageBytes(bytes)));
    }

    @Override
    public Schema schema() {
        Schema known = schema;
        if (known == null) {
            known = JsonLearner.schema(inference, learned);
            schema = known;
        }
        return known;
    }

    @Override
    public Decoder decoder() {
        return JsonDecoder.inferring(inference, learned, schema(), skippedNames);
    }

    @Override
    public boolean evolves() {
        return true;
    }

    @Override
    public Learner learner(String known) {
        return new JsonLearner(inference, known);
    }

    @Override
    public InferredJson knowing(String known) {
        return new InferredJson(inference, known);
    }

    /** Reads any fields, as {@link Json} does, whatever has been learned. */
    @Override
    public Optional<Format> projectedTo(Schema columns) {
        return Projection.ofJson(this, inference.pins(), columns);
    }

    @Override
    public FileDecoder decoderFor(Supplier<List<FileInput>> files) {
        return InferredFiles.of(this, inference, files.get());
    }

    @Override
    public Encoder encoder(Schema input) {
        throw onlyForReading();
    }

    @Override
    public FileEncoder encoderFor(Schema input) {
        throw onlyForReading();
    }

    @Override
    public String toString() {
        return "Json.inferred()" + inference.describeOptions();
    }

    private InferredJson with(Inference options) {
        return new InferredJson(options, learned);
    }

    private PipelineException onlyForReading() {
        return new PipelineException(
                this + " is for reading. To write whatever columns the rows have, use Json.allColumns().");
    }
}
