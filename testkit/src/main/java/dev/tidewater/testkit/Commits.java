package dev.tidewater.testkit;

import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.Backoff;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;

/** Commits as a coordinator does, for the sink suites. */
final class Commits {
    private static final int RACERS = 4;

    private Commits() {}

    /** Repeats the call until its outcome is known. */
    static OptionalLong settle(
            SinkCommitter committer, Optional<Position> expected, Position next, List<Staged> staged) {
        Backoff backoff = new Backoff("suite");
        while (true) {
            try {
                return committer.commit(expected, next, staged);
            } catch (TransientException fault) {
                LockSupport.parkNanos(
                        backoff.pauseAfter(fault, Eventually.DEADLINE).toNanos());
            }
        }
    }

    /** Runs racers, each of which is given a step that waits for all the others to reach it. */
    static <T> List<T> race(Function<Runnable, T> racer) {
        Phaser line = new Phaser(RACERS);
        List<CompletableFuture<T>> racers = Stream.generate(() -> CompletableFuture.supplyAsync(
                                () -> racer.apply(line::arriveAndAwaitAdvance), body -> new Thread(body).start())
                        .whenComplete((outcome, failure) -> line.arriveAndDeregister()))
                .limit(RACERS)
                .toList();
        return racers.stream().map(CompletableFuture::join).toList();
    }
}
