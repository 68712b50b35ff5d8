package dev.tidewater.kafka.internal;

import java.io.Serializable;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/** A start or an end as the user gives it, before the brokers turn it into offsets. */
public sealed interface Bound extends Serializable {
    record Earliest() implements Bound {
        @Override
        public String toString() {
            return "earliest";
        }
    }

    record Latest() implements Bound {
        @Override
        public String toString() {
            return "latest";
        }
    }

    record Time(Instant instant) implements Bound {
        private static final long NANOS_SHORT_OF_A_MILLI = 999_999;

        /** Kafka's first timestamp that is not before the instant. A negative one would be taken for a command. */
        long epochMillis() {
            return instant.isBefore(Instant.EPOCH)
                    ? 0
                    : instant.plusNanos(NANOS_SHORT_OF_A_MILLI).toEpochMilli();
        }

        @Override
        public String toString() {
            return instant.toString();
        }
    }

    record Group(String id) implements Bound {
        @Override
        public String toString() {
            return "the offsets of group '" + id + "'";
        }
    }

    record Offsets(Map<String, Long> bySplit) implements Bound {
        public Offsets {
            bySplit = Map.copyOf(bySplit);
        }

        @Override
        public String toString() {
            return "offsets " + new TreeMap<>(bySplit);
        }
    }
}
