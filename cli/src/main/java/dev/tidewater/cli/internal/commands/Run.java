package dev.tidewater.cli.internal.commands;

import dev.tidewater.Counter;
import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.Replicas;
import dev.tidewater.RunResult;
import dev.tidewater.cli.internal.JsonText;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description =
                "Runs a pipeline until it is stopped, or its source ends. SIGTERM and Ctrl-C commit, and then exit.")
final class Run extends Action.OnFile {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);

    @Option(names = "--once", description = "Move what the source holds now, and exit.")
    boolean once;

    @Mixin
    EngineOptions engine = new EngineOptions();

    @Option(names = "--standby", description = "Wait while another replica runs, and take over when it stops.")
    boolean standby;

    @Option(names = "--exclusive", description = "Fail if another replica runs. By default this one takes over.")
    boolean exclusive;

    @Option(
            names = "--lease",
            paramLabel = "DURATION",
            description = "After how long a silent replica is taken for dead; 30s by default.")
    @Nullable
    Duration lease;

    @Option(names = "--port", paramLabel = "PORT", description = "Serve /metrics and /health. 0 takes a free port.")
    @Nullable
    Integer port;

    @Option(names = "--bind", paramLabel = "ADDRESS", description = "Where that port listens; 127.0.0.1 by default.")
    @Nullable
    String bind;

    private final AtomicBoolean stopping = new AtomicBoolean();

    @Override
    int run(Shell shell) {
        Mistake.unless(!(standby && exclusive), "--standby cannot go with --exclusive");
        Mistake.unless(lease == null || standby || exclusive, "--lease needs --standby or --exclusive");
        Mistake.unless(bind == null || port != null, "--bind needs --port");
        Pipeline pipeline = pipeline(shell);
        long start = System.nanoTime();
        // The port is taken first, so that a busy one fails this run before it has taken over from another.
        try (Endpoint endpoint = port == null ? null : Endpoint.open(bind, port, pipeline, shell.err());
                Signals.Caught caught = shell.signals().apply(() -> stop(shell))) {
            Engine chosen = replicated(engine.create(shell));
            RunResult result;
            boolean finished;
            try (Job job = once ? chosen.startOnce(pipeline) : chosen.start(pipeline);
                    ProgressLine line =
                            shell.isTerminal() && !json ? ProgressLine.show(job, once, shell.err()) : null) {
                if (endpoint != null) {
                    endpoint.watch(job);
                }
                if (json) {
                    job.onCommit(committed -> print(shell, "", event("commit", pipeline, committed, start)));
                }
                finished = awaitEndOrSignal(job);
                job.close();
                result = job.progress();
            }
            boolean unfinished = !finished && (once || pipeline.sink().isOverwrite());
            print(
                    shell,
                    summary(pipeline, result, start, unfinished),
                    event(finished ? "end" : "stopped", pipeline, result, start));
            return unfinished ? Exit.UNFINISHED : Exit.OK;
        }
    }

    private boolean awaitEndOrSignal(Job job) {
        while (job.await(BETWEEN_LOOKS).isEmpty()) {
            if (stopping.get()) {
                return false;
            }
        }
        return true;
    }

    private void stop(Shell shell) {
        if (stopping.getAndSet(true)) {
            shell.err().println("Stopped without a last commit. The next run reads those rows again.");
            Runtime.getRuntime().halt(Exit.INTERRUPTED);
        }
        shell.err()
                .println((shell.isTerminal() ? ProgressLine.ERASE : "")
                        + "Committing, and then stopping. A second signal stops at once.");
    }

    private Engine replicated(Engine plain) {
        if (!standby && !exclusive) {
            return plain;
        }
        Replicas replicas = standby ? Replicas.standingBy(plain) : Replicas.refusingASecond(plain);
        return lease == null ? replicas : replicas.lease(lease);
    }

    private static Map<String, Object> event(String kind, Pipeline pipeline, RunResult result, long start) {
        Map<String, Object> event =
                JsonText.object("event", kind, "pipeline", pipeline.name(), "seconds", seconds(start));
        event.putAll(Reports.of(result));
        return event;
    }

    private static String summary(Pipeline pipeline, RunResult result, long start, boolean unfinished) {
        StringBuilder text =
                new StringBuilder(pipeline.name()).append(unfinished ? ": stopped before the end; " : ": ");
        text.append("read ")
                .append(Reports.count(result.rowsRead()))
                .append(", wrote ")
                .append(Reports.count(result.rowsWritten()));
        for (Counter counter :
                List.of(Counter.ROWS_DROPPED, Counter.DEAD_LETTERS, Counter.SKIPPED_RECORDS, Counter.LOST_OFFSETS)) {
            if (result.count(counter) > 0) {
                text.append(", ")
                        .append(counter.name().toLowerCase(Locale.ROOT).replace('_', ' '))
                        .append(' ')
                        .append(Reports.count(result.count(counter)));
            }
        }
        return text.append(" in ").append(seconds(start)).append(" s").toString();
    }

    private static double seconds(long start) {
        return Math.round((System.nanoTime() - start) / 1e7) / 100.0;
    }
}
