package dev.tidewater.flink.internal.job;

import java.io.Serializable;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Stores the small values that a source hands to Flink. */
public record JavaSerializer<T extends Serializable>(Class<T> type) implements SimpleVersionedSerializer<T> {
    @Override
    public int getVersion() {
        return 1;
    }

    @Override
    public byte[] serialize(T value) {
        return Bytes.of(value);
    }

    @Override
    public T deserialize(int version, byte[] bytes) {
        return Bytes.read(bytes, type);
    }
}
