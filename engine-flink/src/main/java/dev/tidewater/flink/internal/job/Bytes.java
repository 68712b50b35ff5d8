package dev.tidewater.flink.internal.job;

import dev.tidewater.PipelineException;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.InstantiationUtil;

/** Java serialization, which every part of a pipeline supports, for what travels between a job's processes. */
public final class Bytes {
    public static final TypeInformation<byte[]> TYPE = PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;

    private Bytes() {}

    public static byte[] of(Serializable value) {
        try {
            return InstantiationUtil.serializeObject(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(byte[] bytes, Class<T> type) {
        try {
            return type.cast(InstantiationUtil.deserializeObject(bytes, userCode()));
        } catch (IOException | ClassNotFoundException e) {
            throw new PipelineException("a " + type.getSimpleName() + " of its Flink job cannot be read: " + e, e);
        }
    }

    /** Flink makes the job's class loader the context's wherever it calls user code, and new threads inherit it. */
    static ClassLoader userCode() {
        return Objects.requireNonNullElse(Thread.currentThread().getContextClassLoader(), Bytes.class.getClassLoader());
    }
}
