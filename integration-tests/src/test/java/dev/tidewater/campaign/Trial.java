package dev.tidewater.campaign;

import dev.tidewater.campaign.Plan.Step;
import dev.tidewater.endtoend.Repeating;
import dev.tidewater.local.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;

/** Carries out one plan, in rounds: faults strike while messages flow, the pipeline catches up, and all is checked. */
final class Trial {
    private static final int FAULTS_PER_ROUND = 12;
    private static final Duration BETWEEN_MESSAGES = Duration.ofMillis(40);

    private final Plan plan;
    private final Tally tally;
    private final List<String> faultsOfRound = new ArrayList<>();
    private int round;
    private boolean hasFindings;

    Trial(Plan plan, Tally tally) {
        this.plan = plan;
        this.tally = tally;
    }

    /** Leaves its logs and local files below {@code parent} if it finds something. */
    void run(Services services, Launcher launcher, Path parent) {
        String name = plan.name().replaceAll("\\W", "_") + "_"
                + UUID.randomUUID().toString().substring(0, 8);
        Path directory = parent.resolve(name);
        try (Destination destination =
                        Destination.create(services, plan.target(), name, Files.createDirectories(directory));
                Supervisor supervisor =
                        new Supervisor(services, launcher, destination.faulty(), directory, tally, this::report)) {
            Feed feed = services.withBroker(() -> new Feed(services.kafka(), name, plan.target(), plan.seed()));
            Strikes strikes =
                    new Strikes(services, destination, supervisor, feed, new Random(plan.seed()), tally, this::report);
            try (Repeating producer = new Repeating(BETWEEN_MESSAGES, feed::flow)) {
                supervisor.start(plan.engine());
                playRounds(strikes);
            }
        } catch (IOException | SQLException | RuntimeException e) {
            e.printStackTrace();
            report("The trial could not go on: " + e);
        }
        if (!hasFindings) {
            Directories.delete(directory);
        }
    }

    private void playRounds(Strikes strikes) throws IOException, SQLException {
        List<Step> steps = plan.steps();
        for (int from = 0; from < steps.size(); from += FAULTS_PER_ROUND) {
            round++;
            faultsOfRound.clear();
            for (Step step : steps.subList(from, Math.min(steps.size(), from + FAULTS_PER_ROUND))) {
                faultsOfRound.add(LocalTime.now().withNano(0) + " " + step.kind()
                        + (step.kind().replacesProcess() ? " then " + step.next() : ""));
                strikes.strike(step);
            }
            if (!check(strikes.supervisor(), strikes.feed(), strikes.destination())) {
                return;
            }
        }
    }

    private boolean check(Supervisor supervisor, Feed feed, Destination destination) throws IOException, SQLException {
        // A commit of messages that came after the last fault shows that the pipeline has got over it.
        supervisor.awaitCommitted(feed.sent() + 1);
        feed.hold();
        supervisor.awaitCommitted(feed.sent());
        Map<Long, Map<String, Object>> expected = feed.expected();
        Verdict verdict = Verdict.of(expected, Readers.read(destination.direct()));
        feed.release();
        tally.checked(plan.name() + ", round " + round, expected.size(), verdict);
        if (!verdict.isClean()) {
            report(verdict.toString());
        }
        return verdict.isClean();
    }

    private void report(String finding) {
        hasFindings = true;
        tally.found("%s, round %d: %s\n  The round's faults: %s".formatted(plan.name(), round, finding, faultsOfRound));
    }
}
