package dev.tidewater.debezium.internal;

import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Learner;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Learns the table's columns and, for a sink that upserts, its key. A key that is known never changes. */
public final class ChangeLearner implements Learner {
    private final Encoding encoding;
    private final Options options;
    private final Knowledge known;
    private final Learner rows;
    private final Encoding.@Nullable Keys keys;
    private final Set<List<String>> keysSeen = new HashSet<>();

    public ChangeLearner(Encoding encoding, Options options, Knowledge known) {
        this.encoding = encoding;
        this.options = options;
        this.known = known;
        rows = encoding.learner(known.rows(), options);
        keys = options.upserts() && known.key() == null ? encoding.keys(options, Target.NONE) : null;
    }

    @Override
    public void observe(byte[] bytes, int offset, int length, Envelope envelope) {
        rows.observe(bytes, offset, length, envelope);
        if (keys != null && envelope.key() != null) {
            keysSeen.add(keys.names(envelope));
        }
    }

    @Override
    public String learned() {
        String learned = rows.learned();
        List<Types.NestedField> table =
                learned.isEmpty() || keysSeen.size() < 2 ? List.of() : encoding.columns(learned, options);
        // Logical messages have keys of their own. Beyond that, the choice need only be the same in any order.
        List<String> key = keysSeen.stream()
                .min(Comparator.<List<String>, Boolean>comparing(
                                names -> Layout.find(names, table).isEmpty())
                        .thenComparing(Object::toString))
                .orElse(known.key());
        return new Knowledge(key, learned).text();
    }
}
