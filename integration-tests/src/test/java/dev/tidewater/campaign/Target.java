package dev.tidewater.campaign;

import java.util.List;
import java.util.Locale;

/** A kind of sink, with the traits that say which faults can strike it. */
enum Target {
    /** Three routes and a table of dead letters. It comes first because it loads most of the others' classes. */
    ROUTES(Trait.TABLE, Trait.REST, Trait.S3, Trait.DISK, Trait.INFERRED),
    APPEND(Trait.TABLE, Trait.REST, Trait.S3, Trait.DISK),
    UPSERT(Trait.TABLE, Trait.REST, Trait.S3, Trait.DISK),
    LOCAL_APPEND(Trait.TABLE, Trait.DISK, Trait.INFERRED),
    S3_FILES(Trait.S3, Trait.DISK, Trait.INFERRED),
    FILES(Trait.DISK),
    SINGLESTORE(Trait.SQL, Trait.INFERRED),
    KAFKA;

    enum Trait {
        /** Writes Iceberg tables. */
        TABLE,
        REST,
        S3,
        /** Writes to the local disk, if only on the way to S3. */
        DISK,
        SQL,
        /** Learns its columns from the messages. */
        INFERRED
    }

    private final List<Trait> traits;

    Target(Trait... traits) {
        this.traits = List.of(traits);
    }

    boolean has(Trait trait) {
        return traits.contains(trait);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
