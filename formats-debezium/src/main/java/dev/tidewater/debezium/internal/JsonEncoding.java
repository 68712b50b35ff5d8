package dev.tidewater.debezium.internal;

import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Learner;
import dev.tidewater.text.Json;
import dev.tidewater.value.Schemas;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Events in JSON. What is learned starts with a word that says where the columns came from. */
public record JsonEncoding() implements Encoding {
    static final String EMBEDDED = "embedded:";
    static final String INFERRED = "inferred:";
    static final String DECLARED = "declared";

    /** A decoder of just these members. An object or array in a string column is its JSON text. */
    static Decoder reading(Schema members) {
        return Json.allColumns().projectedTo(members).orElseThrow().decoder();
    }

    @Override
    public Learner learner(String learned, Options options) {
        return new JsonLearner(learned, options);
    }

    @Override
    public List<Types.NestedField> columns(String learned, Options options) {
        Schema declared = options.declared();
        if (declared != null) {
            return declared.columns();
        }
        if (learned.startsWith(EMBEDDED)) {
            return Schemas.parseType(learned.substring(EMBEDDED.length()))
                    .asStructType()
                    .fields();
        }
        return Json.inferred().knowing(inferredPart(learned)).schema().columns();
    }

    @Override
    public Events events(String learned, Options options, Target table, Target source) {
        return new JsonEvents(learned, options, table, source);
    }

    @Override
    public Keys keys(Options options, Target key) {
        return new JsonKeys(options, key);
    }

    @Override
    public String toString() {
        return "json()";
    }

    static String inferredPart(String learned) {
        return learned.startsWith(INFERRED) ? learned.substring(INFERRED.length()) : "";
    }
}
