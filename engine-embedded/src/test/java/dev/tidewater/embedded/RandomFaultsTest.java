package dev.tidewater.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Faults;
import dev.tidewater.testkit.LateCommit;
import dev.tidewater.testkit.Step;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class RandomFaultsTest {
    private static final Step[] STEPS = Step.values();

    /** Runs and streams follow one another, each under faults of its own; a permanent one stands in for a crash. */
    @Property(seed = "1", tries = 20, shrinking = ShrinkingMode.OFF)
    void everyRecordArrivesExactlyOnce(@ForAll long seed) {
        Random random = new Random(seed);
        Rig rig = new Rig();
        Pipeline pipeline = rig.pipeline(rig.source.divisible(), rig.sink.fullAt(1 + random.nextInt(300)));
        for (int round = 0; round < 3; round++) {
            produce(rig, random);
            for (int faults = random.nextInt(4); faults > 0; faults--) {
                Faults.Plan plan = rig.faults
                        .at(STEPS[random.nextInt(STEPS.length)])
                        .after(random.nextInt(4))
                        .once();
                if (random.nextInt(3) == 0) {
                    plan.failPermanently();
                } else {
                    plan.failTransiently();
                }
            }
            LateCommit late = rig.faults.delayNextCommit();
            if (random.nextBoolean()) {
                rig.faults.at(Step.BEFORE_COMMIT).after(1).once().failPermanently();
            }

            Throwable failure = catchThrowable(() -> runOrStream(rig, pipeline, random));

            if (failure != null) {
                assertThat(failure).isInstanceOf(PipelineException.class).hasMessageContaining("injected fault at");
            }
            rig.faults.healAll();
            if (late.isInFlight()) {
                late.arrive();
            }
        }

        EmbeddedEngine.create().run(pipeline);

        rig.assertExactlyOnce();
        assertThat(rig.source.openConnections() + rig.sink.openConnections()).isZero();
    }

    private static void runOrStream(Rig rig, Pipeline pipeline, Random random) {
        Engine engine = EmbeddedEngine.create().parallelism(1 + random.nextInt(5));
        if (random.nextBoolean()) {
            engine.run(pipeline);
            return;
        }
        long polls = rig.faults.calls(Step.READ) + random.nextInt(8);
        try (Job job = engine.start(pipeline)) {
            produce(rig, random);
            Eventually.until(job, "it has read a little", () -> rig.faults.calls(Step.READ) >= polls);
        }
    }

    private static void produce(Rig rig, Random random) {
        for (int runs = 1 + random.nextInt(4); runs > 0; runs--) {
            String split = "split-" + random.nextInt(4);
            switch (random.nextInt(4)) {
                case 0 -> rig.source.appendTombstone(split);
                case 1 -> rig.produceSparsely(split, 1 + random.nextInt(900));
                default -> rig.produce(split, 1 + random.nextInt(400));
            }
        }
    }
}
