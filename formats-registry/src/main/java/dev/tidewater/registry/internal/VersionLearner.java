package dev.tidewater.registry.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Learner;
import java.util.SortedMap;
import java.util.TreeMap;

/** Notes which versions occur, and merges them in the order of their ids, whatever order they came in. */
public final class VersionLearner implements Learner {
    private final String initial;
    private final SortedMap<SchemaId, Shape> seen = new TreeMap<>();
    private final Frames<Shape> frames;

    public VersionLearner(Versions versions, String learned) {
        this.initial = learned;
        this.frames = new Frames<>(versions, id -> seen.computeIfAbsent(id, key -> Shape.of(versions.type(key))));
    }

    @Override
    public void observe(byte[] bytes, int offset, int length, Envelope envelope) {
        try {
            frames.open(bytes, offset, offset + length, envelope);
        } catch (BadRecordException expected) {
            // The task that reads it will say so.
        }
    }

    @Override
    public String learned() {
        String text = initial;
        String before;
        // A later version's column can take an earlier version's field from the one that it had by an alias.
        do {
            before = text;
            for (Shape version : seen.values()) {
                text = merged(text, version);
            }
        } while (!text.equals(before));
        return text;
    }

    private static String merged(String text, Shape version) {
        Shape columns = Target.parse(text);
        Merger merger = new Merger();
        merger.merge(version, columns, "");
        try {
            return merger.firstChange() == null ? text : Target.print(columns);
        } catch (IllegalArgumentException pastLimit) {
            return text;
        }
    }
}
