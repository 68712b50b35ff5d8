package dev.tidewater.kafka.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.column.JavaValues;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Lanes;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Tells which lane a message is in. One thread uses it. */
final class LaneFinder {
    // A lane's name is stored in the position, and no table has a longer one.
    private static final int LONGEST_NAME = 255;

    private final boolean byTopic;
    private final @Nullable Decoder field;

    LaneFinder(Decoding decoding) {
        Lanes lanes = decoding.lanes();
        String name = lanes == null ? null : lanes.field();
        byTopic = lanes != null && name == null;
        field = name == null
                ? null
                : decoding.format()
                        .projectedTo(new Schema(Types.NestedField.optional(1, name, Types.StringType.get())))
                        .map(Format::decoder)
                        .orElse(null);
    }

    String laneOf(Envelope message) {
        if (byTopic) {
            return message.topic();
        }
        ByteBuffer value = message.value();
        if (field == null || value == null) {
            return Decoding.ONLY_LANE;
        }
        try {
            field.clear();
            if (!field.decode(value.array(), value.arrayOffset() + value.position(), value.remaining(), message)) {
                return Decoding.ONLY_LANE;
            }
            String lane = Objects.toString(JavaValues.get(field.columns().get(0), 0), Decoding.ONLY_LANE);
            return lane.length() > LONGEST_NAME ? Decoding.ONLY_LANE : lane;
        } catch (BadRecordException e) {
            // Decoding it whole names the cause.
            return Decoding.ONLY_LANE;
        }
    }
}
