package dev.tidewater.cli.internal.commands;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.PipelinePosition;
import dev.tidewater.PipelinePosition.Report;
import dev.tidewater.cli.internal.JsonText;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands on a pipeline's position. Each that changes it is a dry run without {@code --execute}. */
final class Positions {
    private Positions() {}

    static String summary(Pipeline pipeline, Optional<Report> found) {
        return found.map(report -> pipeline.name() + ": lag " + Reports.count(report.lag())
                        + report.completeThrough()
                                .map(time -> ", complete through " + time)
                                .orElse("")
                        + ", last claimed by " + report.owner() + " (generation " + report.generation() + ")"
                        + report.problem().map(problem -> "\n" + problem).orElse(""))
                .orElse(pipeline.name() + ": no position. It has never run, or was forgotten.");
    }

    static Map<String, Object> object(Pipeline pipeline, Optional<Report> found) {
        Map<String, Object> object = JsonText.object("pipeline", pipeline.name(), "hasPosition", found.isPresent());
        found.ifPresent(report -> object.putAll(JsonText.object(
                "owner", report.owner(),
                "generation", report.generation(),
                "lag", report.lag(),
                "completeThrough", report.completeThrough(),
                "problem", report.problem(),
                "splits",
                        report.splits().stream()
                                .map(at -> JsonText.object("split", at.split(), "next", at.next(), "lag", at.lag()))
                                .toList())));
        return object;
    }

    @Command(description = "Lists the next offset and the lag of each split.")
    static final class Show extends Action.OnFile {
        @Override
        int run(Shell shell) {
            Pipeline pipeline = pipeline(shell);
            Optional<Report> report = PipelinePosition.of(pipeline).show();
            StringBuilder text = new StringBuilder(summary(pipeline, report));
            for (PipelinePosition.Offset at : report.map(Report::splits).orElse(List.of())) {
                text.append("\n  ")
                        .append(at.split())
                        .append(": next ")
                        .append(at.next())
                        .append(", lag ")
                        .append(Reports.count(at.lag()));
            }
            print(shell, text.toString(), object(pipeline, report));
            return Exit.OK;
        }
    }

    abstract static class Change extends Action.OnFile {
        @Option(
                names = "--execute",
                description = "Make the change. Without this it is a dry run. Stop the pipeline first.")
        boolean execute;

        final int finish(Shell shell, String plan, Map<String, Object> object, Runnable change) {
            if (execute) {
                change.run();
            }
            object.put("executed", execute);
            print(
                    shell,
                    plan + (execute ? "\nDone." : "\nThis was a dry run. To make the change, add --execute."),
                    object);
            return Exit.OK;
        }

        final Report existing(Pipeline pipeline) {
            return PipelinePosition.of(pipeline)
                    .show()
                    .orElseThrow(() -> new PipelineException(summary(pipeline, Optional.empty())));
        }
    }

    @Command(
            description =
                    "Moves the position in Kafka. No row is changed: after a reset backwards, an append writes rows again.")
    static final class Reset extends Change {
        @Option(names = "--to-earliest", description = "To the oldest messages.")
        boolean earliest;

        @Option(names = "--to-latest", description = "Past all messages.")
        boolean latest;

        @Option(names = "--to-time", paramLabel = "TIME", description = "To a time, such as 2026-03-01T09:00:00Z.")
        @Nullable
        Instant time;

        @Option(
                names = "--to-offset",
                paramLabel = "SPLIT=OFFSET",
                split = ",",
                description = "To offsets, such as clicks-0=120. Other splits stay.")
        Map<String, Long> offsets = new LinkedHashMap<>();

        @Override
        int run(Shell shell) {
            Mistake.unless(
                    Stream.of(earliest, latest, time != null, !offsets.isEmpty())
                                    .filter(given -> given)
                                    .count()
                            == 1,
                    "Give one of --to-earliest, --to-latest, --to-time and --to-offset");
            Pipeline pipeline = pipeline(shell);
            PipelinePosition.Reset reset = plan(PipelinePosition.of(pipeline));
            List<Map<String, Object>> moves = reset.moves().stream()
                    .map(move -> JsonText.object("split", move.split(), "from", move.from(), "to", move.to()))
                    .toList();
            String plan = reset.moves().stream().map(Object::toString).collect(Collectors.joining("\n"));
            return finish(shell, plan, JsonText.object("pipeline", pipeline.name(), "moves", moves), reset::apply);
        }

        private PipelinePosition.Reset plan(PipelinePosition position) {
            if (time != null) {
                return position.resetTo(time);
            }
            return earliest
                    ? position.resetToEarliest()
                    : latest ? position.resetToLatest() : position.resetTo(offsets);
        }
    }

    @Command(description = "Moves the position to another name, which the file must then be given.")
    static final class Rename extends Change {
        @Parameters(index = "1", paramLabel = "NAME", description = "The new name.")
        String name = "";

        @Override
        int run(Shell shell) {
            Pipeline pipeline = pipeline(shell);
            // A rename that was cut short must be possible to repeat, whatever the old name now shows.
            if (!execute) {
                existing(pipeline);
            }
            return finish(
                    shell,
                    "Rename '" + pipeline.name() + "' to '" + name + "', and then change the name in " + file + ".",
                    JsonText.object("pipeline", pipeline.name(), "newName", name),
                    () -> PipelinePosition.of(pipeline).renameTo(name));
        }
    }

    @Command(description = "Makes the next run a first run, which writes again all that it reads.")
    static final class Forget extends Change {
        @Override
        int run(Shell shell) {
            Pipeline pipeline = pipeline(shell);
            return finish(
                    shell,
                    "Forget the position of '" + pipeline.name() + "'. Its next run is a first run.",
                    JsonText.object("pipeline", pipeline.name()),
                    () -> {
                        if (!PipelinePosition.of(pipeline).forget()) {
                            throw new PipelineException(summary(pipeline, Optional.empty()));
                        }
                    });
        }
    }

    @Command(
            description = "Lets the next run go on after a commit that was cut short and cannot be repeated as it was.")
    static final class Accept extends Change {
        @Override
        int run(Shell shell) {
            Pipeline pipeline = pipeline(shell);
            return finish(
                    shell,
                    "Accept that records of the last commit of '" + pipeline.name()
                            + "' may be in two of its tables, or in none.",
                    JsonText.object("pipeline", pipeline.name()),
                    () -> {
                        if (!PipelinePosition.of(pipeline).accept()) {
                            throw new PipelineException(
                                    "Pipeline '" + pipeline.name() + "' has no commit that was cut short.");
                        }
                    });
        }
    }
}
