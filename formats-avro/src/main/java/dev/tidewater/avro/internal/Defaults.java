package dev.tidewater.avro.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Column;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;

/** A field's default, which a schema gives as JSON. */
final class Defaults {
    private Defaults() {}

    static byte[] encoded(Schema.Field field) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            GenericData data = new GenericData();
            new GenericDatumWriter<Object>(field.schema(), data)
                    .write(data.getDefaultValue(field), EncoderFactory.get().directBinaryEncoder(bytes, null));
        } catch (IOException | AvroRuntimeException e) {
            throw invalid(field, e.toString());
        }
        return bytes.toByteArray();
    }

    static Column decoded(Schema.Field field, Node node) {
        byte[] bytes = encoded(field);
        Column column = Column.of(node.type());
        Input in = new Input();
        in.open(bytes, 0, bytes.length);
        try {
            Readers.of(node, column).read(in);
        } catch (Misfit e) {
            throw invalid(field, "it " + e.getMessage());
        }
        return column;
    }

    private static PipelineException invalid(Schema.Field field, String cause) {
        return new PipelineException("The default of Avro field '" + field.name() + "' is not valid: " + cause);
    }
}
