package dev.tidewater.kafka.internal;

import dev.tidewater.Format;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.ChangeSource;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What becomes of tombstones on the way to a sink that upserts. */
public record Deletes(boolean ignored, @Nullable Format keyFormat) implements Serializable {
    public static final Deletes DEFAULT = new Deletes(false, null);

    /** The format that makes changes of such messages. */
    public Format applyTo(Format values, List<ExtraColumn> extras, ChangeSource.KeyColumns key) {
        Optional<Format> changes = values.forUpserts(!ignored);
        if (changes.isPresent() && keyFormat != null) {
            throw new PipelineException(values + " reads the messages' keys itself, so keyFormat(...) does not apply.");
        }
        Format keys = keyFormat;
        for (ExtraColumn extra : extras) {
            keys = keys == null && extra instanceof ExtraColumn.DecodedKey decoded ? decoded.format() : keys;
        }
        return changes.orElse(ignored ? values : new Tombstones(values, keys, extras, key, false));
    }

    @Override
    public String toString() {
        return ignored ? "ignoring tombstones" : "keyed as " + keyFormat;
    }
}
