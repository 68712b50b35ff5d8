package dev.tidewater.spark.internal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.io.UncheckedIOException;

/**
 * Values as bytes, for the trip between driver and executors. Spark may be set to use Kryo, which cannot read records,
 * and reads results on threads that may not see the application's classes. Bytes also show no secret in a plan.
 */
public final class Packed {
    private Packed() {}

    public static byte[] pack(Serializable value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static <T> T unpack(byte[] bytes, Class<T> type) {
        try (ObjectInputStream in = new ApplicationObjects(new ByteArrayInputStream(bytes))) {
            return type.cast(in.readObject());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("The class " + e.getMessage() + " is not among the application's jars", e);
        }
    }

    /** Spark makes the loader of the application's jars, and of a shell's lines, the thread's context loader. */
    private static final class ApplicationObjects extends ObjectInputStream {
        ApplicationObjects(InputStream in) throws IOException {
            super(in);
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
            try {
                return Class.forName(
                        type.getName(), false, Thread.currentThread().getContextClassLoader());
            } catch (ClassNotFoundException e) {
                return super.resolveClass(type);
            }
        }
    }
}
