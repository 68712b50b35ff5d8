package dev.tidewater;

import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import dev.tidewater.spi.Learner;
import java.io.Serializable;
import java.util.Optional;
import org.apache.iceberg.Schema;

/** How a message becomes a row, and back. It is immutable, and its {@code toString()} appears in the printed plan. */
public interface Format extends Serializable {
    /** The names and types of the rows. */
    Schema schema();

    /** Returns a new decoder, for one thread. */
    Decoder decoder();

    /**
     * Returns a new encoder of rows of this schema, for one thread.
     *
     * @throws PipelineException if the format cannot write such rows, or is only for reading
     */
    default Encoder encoder(Schema input) {
        throw new PipelineException(this + " can be read, but not written");
    }

    /**
     * Whether the columns come from the messages, as inferred or registered ones do. Such a format has only the columns
     * that it {@linkplain #knowing knows}, at first none, and its decoder throws {@link
     * dev.tidewater.spi.OutgrownSchemaException} for a message from which its learner would learn.
     */
    default boolean evolves() {
        return false;
    }

    /**
     * For a format that evolves, a new learner.
     *
     * @param learned what an earlier learner returned, or an empty string
     */
    default Learner learner(String learned) {
        throw new IllegalStateException(this + " has a fixed schema");
    }

    /** For a format that evolves, a copy with the columns that a learner found. Its schema asks no service. */
    default Format knowing(String learned) {
        return this;
    }

    /**
     * A format of the same messages that reads just these top-level fields, and skips the others without a word. A
     * message that is one plain value fills a single column of any name. It is empty if the format cannot do that.
     */
    default Optional<Format> projectedTo(Schema columns) {
        return Optional.empty();
    }

    /**
     * For a format whose messages are {@linkplain dev.tidewater.spi.Changes changes}, the same for a sink that upserts.
     * It is empty for a format of plain rows, whose source then sees to tombstones.
     *
     * @param tombstones whether a message without a value deletes its key
     */
    default Optional<Format> forUpserts(boolean tombstones) {
        return Optional.empty();
    }

    /** The same format for messages' keys, where that makes a difference, as it does to a registry. */
    default Format forKeys() {
        return this;
    }

    /** The same format for writing to this topic, where that makes a difference, as it does to a registry. */
    default Format forTopic(String topic) {
        return this;
    }
}
