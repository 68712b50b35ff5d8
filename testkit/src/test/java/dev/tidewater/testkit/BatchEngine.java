package dev.tidewater.testkit;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import dev.tidewater.Sink;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.Backoff;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.Failures;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.spi.engine.TaskResult;
import dev.tidewater.spi.engine.TaskSpec;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;

/** The least engine there can be: one task on the caller's thread, and no streams. */
record BatchEngine(UnaryOperator<Sink> tamper) implements Engine {
    @Override
    public RunResult run(Pipeline given) {
        Pipeline pipeline = given.flow().write(tamper.apply(given.sink()));
        try (Coordinator coordinator =
                submit(given.retryLimit().map(pipeline::retryFor).orElse(pipeline))) {
            return runToEnd(coordinator, pipeline.name());
        }
    }

    @Override
    public Job startOnce(Pipeline pipeline) {
        return start(pipeline);
    }

    @Override
    public Job start(Pipeline pipeline) {
        throw Failures.cannotStart(pipeline.name(), new PipelineException("this engine runs no streams"));
    }

    static TaskResult readAll(TaskSpec spec, List<Assignment> work) {
        try (Task task = new Task(spec)) {
            task.assign(work);
            while (!task.isDone()) {
                task.poll(Duration.ZERO);
            }
            return task.flush();
        }
    }

    private static Coordinator submit(Pipeline pipeline) {
        try {
            return Coordinator.submit(pipeline, true);
        } catch (RuntimeException e) {
            throw Failures.cannotStart(pipeline.name(), e);
        }
    }

    private static RunResult runToEnd(Coordinator coordinator, String name) {
        Backoff outage = new Backoff(name);
        try {
            while (true) {
                try {
                    Claim claim = coordinator.claim();
                    coordinator.commit(List.of(readAll(claim.tasks(), claim.work())));
                    coordinator.verifyFinished();
                    return coordinator.progress();
                } catch (TransientException fault) {
                    LockSupport.parkNanos(
                            outage.pauseAfter(fault, coordinator.submission().retryLimit())
                                    .toNanos());
                }
            }
        } catch (RuntimeException e) {
            throw Failures.stopped(name, e);
        }
    }
}
