package dev.tidewater.campaign;

import dev.tidewater.campaign.Target.Trait;
import dev.tidewater.endtoend.EngineJvm;
import java.util.List;
import java.util.Locale;

/** A kind of fault. {@link Strikes} says what each does. */
enum Kind {
    KILL(9),
    KILL_AT_START(2),
    ZOMBIE(5),
    FREEZE(3),
    BROKER_RESTART(1),
    CATALOG_5XX(8, Trait.REST),
    CATALOG_429(6, Trait.REST),
    CATALOG_LOST_REPLY(8, Trait.REST),
    CATALOG_LATE_COMMIT(4, Trait.REST),
    EXPIRED_TOKEN(5, Trait.REST),
    S3_SLOW(4, Trait.S3),
    S3_ERROR(6, Trait.S3),
    S3_LOST_REPLY(5, Trait.S3),
    SQL_CUT(5, Trait.SQL),
    SQL_LOST_REPLY(6, Trait.SQL),
    FULL_DISK(4, Trait.DISK),
    COMPACTION(4, Trait.TABLE),
    EXPIRY(5, Trait.TABLE),
    ALTERED_TABLE(3, Trait.TABLE, Trait.SQL),
    NEW_FIELD(4, Trait.INFERRED);

    private final int weight;
    private final List<Trait> needsOneOf;

    Kind(int weight, Trait... needsOneOf) {
        this.weight = weight;
        this.needsOneOf = List.of(needsOneOf);
    }

    /** How often it strikes one engine and sink in a campaign of about 1,000 faults. */
    int weight(EngineJvm engine, Target target) {
        if (!needsOneOf.isEmpty() && needsOneOf.stream().noneMatch(target::has)) {
            return 0;
        }
        // Spark and Flink take several times as long to start.
        return replacesProcess() && engine != EngineJvm.EMBEDDED ? weight / 5 : weight;
    }

    boolean replacesProcess() {
        return this == KILL || this == KILL_AT_START || this == ZOMBIE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
