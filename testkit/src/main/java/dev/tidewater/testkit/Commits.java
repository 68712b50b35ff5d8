package dev.tidewater.testkit;

import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.Backoff;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;

/** Commits as a coordinator does, for the sink suites. */
final class Commits {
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
}
