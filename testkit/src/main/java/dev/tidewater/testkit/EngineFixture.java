package dev.tidewater.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** What the parts of {@link EngineSuite} share. They extend one another only so that one class holds all their tests. */
abstract class EngineFixture {

    final Scenario scenario = new Scenario();
    final MemorySource source = scenario.source;
    final MemorySink sink = scenario.sink;
    final Faults faults = scenario.faults;

    /** The engine under test. It is asked for once for each job. */
    protected abstract Engine engine();

    /** What the engine lacks; nothing by default. A test that needs one of these asserts the refusal in its place. */
    protected Set<Capability> lacks() {
        return Set.of();
    }

    final void assertRefused(Runnable start, String reason) {
        assertThatThrownBy(start::run)
                .isInstanceOf(PipelineException.class)
                .hasMessageStartingWith("Pipeline 'suite' cannot start: " + reason);
        assertThat(sink.exists()).as("the destination was created").isFalse();
        scenario.awaitAllClosed();
    }

    final void stream(Pipeline pipeline, Consumer<Job> test) {
        if (lacks().contains(Capability.STREAMS)) {
            assertRefused(() -> engine().start(pipeline).close(), "");
            return;
        }
        try (Job job = engine().start(pipeline)) {
            try {
                test.accept(job);
            } finally {
                faults.healAll();
            }
        }
    }

    final MemorySink.Commit lastCommit() {
        List<MemorySink.Commit> commits = sink.commits();
        return commits.get(commits.size() - 1);
    }

    static RunResult end(Job job) {
        return job.await(Eventually.DEADLINE).orElseThrow(() -> new AssertionError("The job did not end"));
    }
}
