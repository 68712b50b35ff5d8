package dev.tidewater.internal.engine;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Holds every engine to what a cluster needs, so that a pipeline that runs on one runs on all. */
public final class Serialization {
    private Serialization() {}

    public static void check(Pipeline pipeline) {
        try (ObjectOutputStream out = new ObjectOutputStream(OutputStream.nullOutputStream())) {
            out.writeObject(pipeline);
        } catch (NotSerializableException e) {
            throw new PipelineException(
                    "it holds a " + e.getMessage() + ", which is not serializable. A source, transform or sink"
                            + " must not capture such an object, or the instance that encloses it.",
                    e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
