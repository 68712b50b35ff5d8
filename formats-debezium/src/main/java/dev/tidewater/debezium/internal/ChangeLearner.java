package dev.tidewater.debezium.internal;

import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Learner;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Learns the table's columns and, for a sink that upserts, its key. A key that is known never changes. */
public final class ChangeLearner implements Learner {
    // Any order would do, so long as that of the messages does not matter.
    private static final Comparator<List<String>> PREFERRED =
            Comparator.<List<String>, Boolean>comparing(List::isEmpty).thenComparing(Object::toString);

    private final Learner rows;
    private final Encoding.@Nullable Keys keys;
    private @Nullable List<String> key;

    public ChangeLearner(Encoding encoding, Options options, Knowledge known) {
        rows = encoding.learner(known.rows(), options);
        key = known.key();
        keys = options.upserts() && key == null ? encoding.keys(options, Target.NONE) : null;
    }

    @Override
    public void observe(byte[] bytes, int offset, int length, Envelope envelope) {
        rows.observe(bytes, offset, length, envelope);
        if (keys != null && envelope.key() != null) {
            List<String> names = keys.names(envelope);
            if (key == null || (!names.equals(key) && PREFERRED.compare(names, key) < 0)) {
                key = names;
            }
        }
    }

    @Override
    public String learned() {
        return new Knowledge(key, rows.learned()).text();
    }
}
