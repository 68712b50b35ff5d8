package dev.tidewater.testkit;

import dev.tidewater.spi.PositionConflictException;
import org.jspecify.annotations.Nullable;

/** A commit that timed out for its caller, and is still on its way to the destination. Thread-safe. */
public final class LateCommit {
    private volatile @Nullable Runnable request;

    LateCommit() {}

    /** Whether a commit has been caught. */
    public boolean isInFlight() {
        return request != null;
    }

    /**
     * Lets the commit reach the destination, over a connection of its own.
     *
     * @return false if the sink refused it; true if the sink applied it, or found it already there
     */
    public boolean arrive() {
        Runnable caught = request;
        if (caught == null) {
            throw new IllegalStateException("No commit has been caught yet");
        }
        try {
            caught.run();
            return true;
        } catch (PositionConflictException e) {
            return false;
        }
    }

    void depart(Runnable commit) {
        request = commit;
    }
}
