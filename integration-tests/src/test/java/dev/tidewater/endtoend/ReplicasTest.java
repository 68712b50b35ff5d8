package dev.tidewater.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.PipelinePosition;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalKafka;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** It prints how long each takeover took, and asserts no time. */
class ReplicasTest {
    private static final int ROUNDS = Integer.getInteger("tidewater.takeovers", 3);
    private static final Duration LEASE = Duration.ofSeconds(Integer.getInteger("tidewater.lease", 4));
    private static final Duration DEADLINE = StreamProcess.DEADLINE;

    private final LocalKafka kafka = LocalKafka.shared();
    private final List<JavaProcess> started = new ArrayList<>();

    @TempDir
    Path warehouse;

    private enum Signal {
        SIGTERM,
        SIGSTOP,
        SIGKILL
    }

    @AfterEach
    void killAll() {
        started.forEach(JavaProcess::kill);
    }

    @Test
    void theStandbyTakesOverAfterEachSignalAndTheTableStaysExact() {
        Orders orders = new Orders(kafka, IcebergCatalog.local(warehouse));
        JavaProcess owner = start(orders);
        try (Repeating producer = Repeating.producing(orders)) {
            awaitCommits(owner, 1);
            JavaProcess standby = start(orders);
            for (int round = 0; round < ROUNDS; round++) {
                Signal signal = Signal.values()[round % Signal.values().length];
                long generation = generation(orders);
                awaitCommits(owner, 5);
                int before = commits(standby);
                JavaProcess next = standby;

                long sent = System.nanoTime();
                send(signal, owner);
                next.awaitUntil(() -> commits(next) > before, DEADLINE);
                System.out.printf(
                        "%s: writing after %d ms, with a lease of %d%n",
                        signal, (System.nanoTime() - sent) / 1_000_000, LEASE.toMillis());

                standby = signal == Signal.SIGSTOP ? woken(owner) : start(orders);
                owner = next;
                awaitCommits(owner, 5);
                assertThat(generation(orders)).as("claims, after %s", signal).isEqualTo(generation + 1);
            }
        }
        owner.awaitUntil(orders::isAllCommitted, DEADLINE);

        orders.assertEachMessageIsInTheTableOnce();
    }

    private JavaProcess start(Orders orders) {
        JavaProcess replica = EngineJvm.EMBEDDED
                .command(OrdersReplica.class, warehouse)
                .flags("-Dorg.slf4j.simpleLogger.log.dev.tidewater.internal.replica=info")
                .arguments(kafka.bootstrapServers(), orders.topic(), warehouse.toString(), LEASE.toString())
                .start(warehouse.resolve("replica-" + started.size() + ".log"));
        started.add(replica);
        replica.awaitUntil(() -> replica.log().contains(OrdersReplica.STARTED), DEADLINE);
        return replica;
    }

    private static void send(Signal signal, JavaProcess owner) {
        switch (signal) {
            case SIGTERM -> owner.terminate(DEADLINE);
            case SIGSTOP -> owner.pause();
            case SIGKILL -> owner.kill();
        }
    }

    private static JavaProcess woken(JavaProcess frozen) {
        int before = count(frozen, "stands by");
        frozen.resume();
        frozen.awaitUntil(() -> count(frozen, "stands by") > before, DEADLINE);
        return frozen;
    }

    private static long generation(Orders orders) {
        return PipelinePosition.of(orders.pipeline()).show().orElseThrow().generation();
    }

    private static void awaitCommits(JavaProcess replica, int more) {
        int wanted = commits(replica) + more;
        replica.awaitUntil(() -> commits(replica) >= wanted, DEADLINE);
    }

    private static int commits(JavaProcess replica) {
        return count(replica, OrdersReplica.COMMITTED);
    }

    private static int count(JavaProcess replica, String text) {
        return (int) replica.log().lines().filter(line -> line.contains(text)).count();
    }
}
