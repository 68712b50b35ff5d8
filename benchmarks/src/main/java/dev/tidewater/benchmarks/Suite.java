package dev.tidewater.benchmarks;

import java.util.List;

/** Contenders that are compared with the first of them. */
record Suite(String name, List<Contender> contenders) {
    static final List<Suite> ALL = List.of(
            new Suite(
                    "ingest",
                    List.of(
                            Contender.TIDEWATER,
                            Contender.LOOP,
                            Contender.FLINK,
                            Contender.SPARK,
                            Contender.CONNECT,
                            Contender.FETCH)),
            new Suite(
                    "engines",
                    List.of(Contender.TIDEWATER_SPARK, Contender.SPARK, Contender.TIDEWATER_FLINK, Contender.FLINK)));

    @Override
    public String toString() {
        return name;
    }
}
