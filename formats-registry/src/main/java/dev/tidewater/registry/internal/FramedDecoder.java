package dev.tidewater.registry.internal;

import dev.tidewater.spi.Envelope;
import org.jspecify.annotations.Nullable;

/** Reads each message by the version that it names. */
public final class FramedDecoder extends RowDecoder {
    private final Frames<Binding> frames;

    public FramedDecoder(Versions versions, Target target) {
        super(target);
        this.frames = new Frames<>(versions, id -> new Binding(versions.type(id), target, rows));
    }

    @Override
    int read(byte[] bytes, int from, int to, @Nullable Envelope envelope) {
        Binding binding = frames.open(bytes, from, to, envelope);
        return binding.read(bytes, frames.payloadStart(), to);
    }
}
