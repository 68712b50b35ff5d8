package dev.tidewater.spi;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The work that sinks do beside one run, such as compaction. It lasts as long as the run's coordinator, whereas
 * committers come and go with changes of schema and with the routes that have rows. Any thread may use it.
 */
public final class Background implements AutoCloseable {
    private final Map<String, Chore> chores = new ConcurrentHashMap<>();
    private volatile Workers workers = Workers.HERE;

    /** The upkeep of one destination. No method throws. */
    public interface Chore {
        /** A bounded run has committed all its work. This is the time for what short runs would never get to. */
        void runFinished();

        /** Begins nothing more, and tells what is under way to give up. */
        void cancel();

        /** Waits a short while for that. */
        void awaitEnd();
    }

    /** Where heavy work is to be done. */
    public Workers workers() {
        return workers;
    }

    /** For an engine that has a cluster. */
    public void use(Workers cluster) {
        workers = cluster;
    }

    /** The run's chore of this name, which is made the first time. */
    public <T extends Chore> T chore(String name, Class<T> type, Supplier<T> create) {
        return type.cast(chores.computeIfAbsent(name, unused -> create.get()));
    }

    /** Calls {@link Chore#runFinished()} of each chore. */
    public void runFinished() {
        chores.values().forEach(Chore::runFinished);
    }

    @Override
    public void close() {
        chores.values().forEach(Chore::cancel);
        chores.values().forEach(Chore::awaitEnd);
        chores.clear();
    }
}
