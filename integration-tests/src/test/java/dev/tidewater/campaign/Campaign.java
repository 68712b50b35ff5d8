package dev.tidewater.campaign;

import dev.tidewater.local.Directories;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The fault campaign, which {@code campaign/run} starts. */
public final class Campaign {
    private static final int FAULTS_THAT_REPAY_AN_ARCHIVE = 500;

    private Campaign() {}

    /** Takes the {@link Options}, and exits with 1 if there is any finding. */
    public static void main(String[] args) {
        Options options;
        List<Plan> plans;
        try {
            options = Options.parse(args);
            plans = chosenPlans(options);
        } catch (IllegalArgumentException e) {
            System.err.print((List.of(args).contains("--help") ? "" : e.getMessage() + "\n") + Options.USAGE);
            System.exit(2);
            return;
        }
        // A frozen JVM cannot notice that this one has ended.
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly)));
        Path directory = Directories.temporary("campaign");
        System.out.printf("Seed %d, %d pipelines. Their logs are in %s%n", options.seed(), plans.size(), directory);
        boolean archives = options.faults() >= FAULTS_THAT_REPAY_AN_ARCHIVE;
        Tally tally;
        try (Services services = new Services()) {
            Launcher launcher = new Launcher(directory, archives, options.sabotage());
            tally = run(plans, options.parallel(), services, launcher, directory);
        }
        System.out.println("\n" + tally);
        if (tally.findings().isEmpty()) {
            Directories.delete(directory);
            System.exit(0);
        }
        tally.findings().forEach(System.out::println);
        System.out.printf(
                "The seed was %d. To replay one pipeline's faults: campaign/run %s --only ENGINE/SINK%n",
                options.seed(), String.join(" ", args));
        System.exit(1);
    }

    static Tally run(List<Plan> plans, int parallel, Services services, Launcher launcher, Path directory) {
        Tally tally = new Tally();
        ExecutorService threads = Executors.newFixedThreadPool(parallel);
        try {
            CompletableFuture.allOf(plans.stream()
                            .map(plan -> CompletableFuture.runAsync(
                                    () -> new Trial(plan, tally).run(services, launcher, directory), threads))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } finally {
            threads.shutdown();
        }
        return tally;
    }

    private static List<Plan> chosenPlans(Options options) {
        List<Plan> plans = Plan.all(options).stream()
                .filter(plan -> options.only().isEmpty() || plan.name().equals(options.only()))
                .filter(plan -> !plan.steps().isEmpty())
                .toList();
        if (plans.isEmpty()) {
            throw new IllegalArgumentException("These options leave no fault to strike");
        }
        return plans;
    }
}
