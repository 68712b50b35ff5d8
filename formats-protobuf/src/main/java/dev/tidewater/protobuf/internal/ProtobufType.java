package dev.tidewater.protobuf.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.registry.spi.MessageType;
import dev.tidewater.spi.Encoder;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A message with its columns, from which decoders and encoders are made. */
final class ProtobufType implements MessageType {
    private final Message message;
    private final ProtobufLanguage options;
    private final Types.StructType row;
    private final Map<Integer, String> identities = new HashMap<>();

    ProtobufType(Message message, ProtobufLanguage options) {
        this.message = message;
        this.options = options;
        this.row = ColumnTypes.of(message, options.nanoseconds(), identities);
    }

    @Override
    public String name() {
        return message.name;
    }

    @Override
    public Types.StructType row() {
        return row;
    }

    @Override
    public @Nullable String identity(int fieldId) {
        return identities.get(fieldId);
    }

    @Override
    public RowReader reader(@Nullable Column[] into) {
        Readers readers = new Readers();
        ValueReader fields = readers.fields(message, Place.MESSAGE, into);
        return (bytes, from, to) -> {
            if (from < to && bytes[from] == 0) {
                throw new BadRecordException("the message is not valid Protobuf: it starts with a zero byte, as a"
                        + " schema registry's framing does");
            }
            readers.skippedFields = 0;
            fields.append(bytes, Wire.range(from, to));
            return readers.skippedFields;
        };
    }

    /** Rows that have nanoseconds keep them, whichever unit is read. */
    @Override
    public Encoder encoder(Schema input) {
        boolean nanoseconds = TypeUtil.indexById(input.asStruct()).values().stream()
                .anyMatch(field -> field.type().typeId() == Type.TypeID.TIMESTAMP_NANO);
        Schema written = new Schema(ColumnTypes.of(message, nanoseconds).fields());
        return new ProtobufEncoder(
                message, TypeUtil.assignIncreasingFreshIds(written), input, options.nullsAsDefaults());
    }
}
