package dev.tidewater.internal.reject;

import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.Staged;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One task's way to the dead letters' destination. */
interface Letters extends AutoCloseable {
    void add(Letter letter);

    boolean isFull();

    /**
     * Makes the letters durable, and returns what the coordinator must commit.
     *
     * @param unstored if the task commits for itself, the ranges that it is about to store
     */
    List<Staged> flush(@Nullable List<SplitRange> unstored);

    @Override
    void close();
}
