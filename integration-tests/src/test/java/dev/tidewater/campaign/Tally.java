package dev.tidewater.campaign;

import dev.tidewater.endtoend.EngineJvm;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** What has struck and what was found, over all trials. */
final class Tally {
    private final List<Strike> strikes = new ArrayList<>();
    private final List<Verdict> verdicts = new ArrayList<>();
    private final List<String> findings = new ArrayList<>();
    private final Map<String, Integer> notes = new TreeMap<>();
    private long rowsCompared;

    private record Strike(Kind kind, EngineJvm engine, Target target) {}

    synchronized void struck(Kind kind, EngineJvm engine, Target target) {
        strikes.add(new Strike(kind, engine, target));
    }

    synchronized void note(String event) {
        notes.merge(event, 1, Integer::sum);
    }

    synchronized void checked(String round, int rows, Verdict verdict) {
        verdicts.add(verdict);
        rowsCompared += rows;
        String outcome = verdict.isClean() ? "exact" : "WRONG";
        System.out.printf("%tT  %4d faults  %s: %d rows, %s%n", LocalTime.now(), strikes.size(), round, rows, outcome);
    }

    synchronized void found(String finding) {
        findings.add(finding);
        System.out.println("FINDING " + finding);
    }

    synchronized List<String> findings() {
        return List.copyOf(findings);
    }

    synchronized List<Verdict> verdicts() {
        return List.copyOf(verdicts);
    }

    synchronized List<Kind> kindsStruck() {
        return strikes.stream().map(Strike::kind).toList();
    }

    /** The faults by kind, engine and sink, and then the totals. */
    @Override
    public synchronized String toString() {
        StringBuilder text = new StringBuilder("%-19s".formatted("fault"));
        columns().forEach(column -> text.append("  ").append(column));
        text.append("    all\n");
        for (Kind kind : Kind.values()) {
            text.append(line(kind.toString(), strike -> strike.kind == kind));
        }
        text.append(line("all", strike -> true)).append('\n');
        notes.forEach((event, count) -> text.append(event + ": " + count + "\n"));
        return text
                + "%d faults, %d rounds, %d rows compared: %d lost, %d doubled, %d changed. %d findings."
                        .formatted(
                                strikes.size(),
                                verdicts.size(),
                                rowsCompared,
                                sum(verdict -> verdict.lost().size()),
                                sum(verdict -> verdict.doubled().size()),
                                sum(verdict -> verdict.changed().size()),
                                findings.size());
    }

    private String line(String label, Predicate<Strike> belongs) {
        List<Strike> own = strikes.stream().filter(belongs).toList();
        StringBuilder line = new StringBuilder("%-19s".formatted(label));
        for (Object column : columns()) {
            long count = own.stream()
                    .filter(strike -> strike.engine == column || strike.target == column)
                    .count();
            line.append(("  %" + column.toString().length() + "s").formatted(count == 0 ? "-" : count));
        }
        return line + "%7d\n".formatted(own.size());
    }

    private static List<Object> columns() {
        return Stream.<Object>concat(Stream.of(EngineJvm.values()), Stream.of(Target.values()))
                .toList();
    }

    private int sum(ToIntFunction<Verdict> count) {
        return verdicts.stream().mapToInt(count).sum();
    }
}
