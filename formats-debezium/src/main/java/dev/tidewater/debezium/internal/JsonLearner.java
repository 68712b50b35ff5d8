package dev.tidewater.debezium.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Learner;
import dev.tidewater.text.Json;
import dev.tidewater.value.Schemas;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Merges the embedded schemas or, where there are none, infers from the rows. A topic keeps to the way it began in. */
final class JsonLearner implements Learner {
    private final String initial;
    private final boolean declared;
    private final Learner inferring;
    private final JsonEnvelope event = new JsonEnvelope(new Schema());
    private final Unwrapper<Optional<String>> messages = new Unwrapper<>(
            schema -> Optional.ofNullable(schema.struct("after")).map(row -> Schemas.describe(row.type())));
    // Shorter ones first, as a table mostly gains columns.
    private final Set<String> versions =
            new TreeSet<>(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
    private boolean sawChange;

    JsonLearner(String learned, Options options) {
        initial = learned;
        declared = options.declared() != null;
        inferring = Json.inferred().learner(JsonEncoding.inferredPart(learned));
    }

    @Override
    @SuppressWarnings({"NullableOptional", "OptionalEquality"})
    public void observe(byte[] bytes, int offset, int length, Envelope envelope) {
        try {
            Optional<String> version = messages.open(bytes, offset, offset + length);
            byte op = event.read(messages);
            if (op == Operations.NONE) {
                return;
            }
            sawChange = true;
            BytesColumn row = op == Operations.TRUNCATE ? null : event.image(op == Operations.DELETE);
            if (version != null) {
                version.ifPresent(versions::add);
            } else if (row != null && !declared) {
                inferring.observe(row.bytes(), 0, row.end(0), envelope);
            }
        } catch (BadRecordException expected) {
            // The task that reads it will say so.
        }
    }

    @Override
    public String learned() {
        if (declared) {
            return initial.isEmpty() && sawChange ? JsonEncoding.DECLARED : initial;
        }
        boolean embedded = initial.startsWith(JsonEncoding.EMBEDDED);
        if (initial.startsWith(JsonEncoding.INFERRED) || (!embedded && versions.isEmpty())) {
            String inferred = inferring.learned();
            return inferred.isEmpty() ? initial : JsonEncoding.INFERRED + inferred;
        }
        Type columns =
                embedded ? Schemas.parseType(initial.substring(JsonEncoding.EMBEDDED.length())) : Types.StructType.of();
        for (String version : versions) {
            columns = Widening.merge(columns, Schemas.parseType(version));
        }
        return JsonEncoding.EMBEDDED + Schemas.describe(columns);
    }
}
