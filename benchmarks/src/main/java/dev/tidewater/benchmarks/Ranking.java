package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.Race.Goal;
import dev.tidewater.benchmarks.Race.Kind;
import dev.tidewater.benchmarks.Results.Time;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Every goal that has times. The ratios to peers come first, the worst at the top; then the costs, likewise. */
record Ranking(List<Standing> standings) {
    /** A goal, against the fastest of its rivals that have a time. */
    record Standing(Race race, Goal goal, Time ours, Entry rival, Time theirs) {
        double ratio() {
            return goal.kind() == Kind.FASTER ? theirs.seconds() / ours.seconds() : ours.seconds() / theirs.seconds();
        }

        boolean misses() {
            return goal.kind() == Kind.FASTER ? ratio() < goal.target() : ratio() > goal.target();
        }

        String rivalName() {
            return rival.contender().isOurs() ? "our own" : rival.contender().name();
        }

        private double merit() {
            return goal.kind() == Kind.FASTER ? ratio() : -ratio();
        }
    }

    static Ranking of(List<Race> races, Results results) {
        List<Standing> standings = new ArrayList<>();
        for (Race race : races) {
            Optional<Time> ours = results.latest(race.ours());
            for (Goal goal : race.goals()) {
                ours.flatMap(time -> goal.rivals()
                                .flatMap(
                                        rival -> results
                                                .latest(rival)
                                                .map(theirs -> new Standing(race, goal, time, rival, theirs))
                                                .stream())
                                .min(Comparator.comparingDouble(standing -> standing.theirs.seconds())))
                        .ifPresent(standings::add);
            }
        }
        standings.sort(Comparator.comparing((Standing standing) -> standing.goal.kind())
                .thenComparingDouble(Standing::merit));
        return new Ranking(standings);
    }

    /** A table, in which times from another session than this are marked. */
    String table(String session) {
        String columns = "%-18s %10s %9s  %-13s %9s  %-15s %-8s %s%n";
        StringBuilder table = new StringBuilder(
                columns.formatted("Race", "Rows", "Ours, s ", "Against", "Its, s ", "Ratio", "Target", ""));
        for (Standing standing : standings) {
            boolean faster = standing.goal.kind() == Kind.FASTER;
            double target = standing.goal.target();
            table.append(columns.formatted(
                    standing.race.name(),
                    standing.race.ours().work().messages(),
                    seconds(standing.ours, session),
                    standing.rivalName(),
                    seconds(standing.theirs, session),
                    String.format(Locale.ROOT, "%5.2fx as %s", standing.ratio(), faster ? "fast" : "long"),
                    Double.isNaN(target) ? "" : (faster ? ">= " : "<= ") + target,
                    standing.misses() ? "MISS" : ""));
        }
        if (table.indexOf("*") >= 0) {
            table.append("* A stored time, from an earlier call.\n");
        }
        return table.toString();
    }

    private static String seconds(Time time, String session) {
        return String.format(
                Locale.ROOT, "%.2f%s", time.seconds(), time.session().equals(session) ? " " : "*");
    }
}
