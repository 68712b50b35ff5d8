package dev.tidewater.embedded.internal;

import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.WorkPlanner;
import java.util.List;

/**
 * How many tasks a run gets.
 *
 * @param tasks the usual number
 * @param mostTasks up to this many splits get a task each
 */
public record Parallelism(int tasks, int mostTasks) {
    /** Three splits on two tasks would leave a core idle half the time; on three tasks the scheduler evens it out. */
    public static Parallelism ofCores(int cores) {
        return new Parallelism(cores, 2 * cores - 1);
    }

    public static Parallelism atMost(int tasks) {
        return new Parallelism(tasks, tasks);
    }

    List<List<Assignment>> share(List<Assignment> work) {
        if (work.size() > mostTasks) {
            return WorkPlanner.spread(work, tasks);
        }
        return WorkPlanner.divide(work, tasks).stream().map(List::of).toList();
    }
}
