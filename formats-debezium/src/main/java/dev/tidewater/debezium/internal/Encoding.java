package dev.tidewater.debezium.internal;

import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Learner;
import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** How events are written: JSON or Avro. What they mean is {@link ChangeDecoder}'s business. */
public interface Encoding extends Serializable {
    /** A learner of the table's columns. */
    Learner learner(String learned, Options options);

    /** The table's columns, once something has been learned. */
    List<Types.NestedField> columns(String learned, Options options);

    /** A reader of events into the table's and the source block's columns. */
    Events events(String learned, Options options, Target table, Target source);

    /** A reader of keys into these columns. */
    Keys keys(Options options, Target key);

    /** Reads one event at a time. Each mover that it returns has its value in row 0, until the next event. */
    interface Events {
        /** Reads an event, and returns its {@code op}, or {@link Operations#NONE} for a message that is no change. */
        byte read(byte[] bytes, int from, int to, @Nullable Envelope envelope);

        /** The columns of the row before or after the change, or null if the event lacks it. */
        @Nullable
        List<Mover> image(boolean before);

        List<Mover> source();

        /** How many fields of the last image no column took. */
        long skippedFields();
    }

    /** Reads the keys of messages that have one. */
    interface Keys {
        /** The sorted names of its fields, or none if it is not written as a converter writes keys. */
        List<String> names(Envelope envelope);

        /** The columns of the key whose names were last asked for. */
        List<Mover> image();
    }
}
