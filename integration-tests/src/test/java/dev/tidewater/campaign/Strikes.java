package dev.tidewater.campaign;

import dev.tidewater.campaign.Plan.Step;
import dev.tidewater.endtoend.EngineJvm;
import dev.tidewater.local.FaultyLink;
import dev.tidewater.local.LocalRestCatalog;
import dev.tidewater.local.LocalRestCatalog.HeldCommit;
import dev.tidewater.local.LocalRestCatalog.Request;
import dev.tidewater.local.PolarisRules;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Does each kind of fault to a pipeline that has committed and has messages coming in. A fault is counted once it is
 * known to have struck, and as one however many requests it takes.
 */
record Strikes(
        Services services,
        Destination destination,
        Supervisor supervisor,
        Feed feed,
        Random random,
        Tally tally,
        Consumer<String> findings) {
    // A frozen process may hold a lock of SQLite or of the database, for which its successor has to wait.
    private static final Duration LONGEST_FREEZE = Duration.ofSeconds(6);
    private static final String S3_WRITE = "^PUT /";
    private static final String S3_ANY = "^(PUT|GET|HEAD|POST|DELETE) /";
    private static final String SQL_COMMIT = "\\x03COMMIT";

    void strike(Step step) throws SQLException {
        // Most faults meet a pipeline that has got over the last, and the others one that is still recovering.
        supervisor.awaitCommitted(
                random.nextInt(3) == 0 ? 0 : supervisor.current().committed() + 1);
        pause(CampaignStream.COMMIT_INTERVAL.toMillis());
        supervisor.awaitCommitted(0);
        Run run = supervisor.current();
        OutsideJobs outside = new OutsideJobs(destination.direct(), supervisor, feed, random);
        switch (step.kind()) {
            case KILL -> replace(run, step.next());
            case KILL_AT_START -> killAtStart(run, step.next());
            case ZOMBIE -> zombie(run, step.next());
            case FREEZE -> {
                run.process.pause();
                pause(2_000);
                run.process.resume();
            }
            case BROKER_RESTART -> services.restartBroker();
            case CATALOG_5XX -> failCatalog(oneOf(500, 502, 503, 504));
            case CATALOG_429 -> failCatalog(429);
            case CATALOG_LOST_REPLY -> {
                catalog().failAfterApplying(Request.COMMIT, oneOf(LocalRestCatalog.NO_ANSWER, 500, 503, 504));
                supervisor.await("call the catalog", () -> catalog().pendingFaults() == 0);
            }
            case CATALOG_LATE_COMMIT -> delayCommit();
            case EXPIRED_TOKEN -> expireTokens();
            case S3_SLOW -> onLink(3, link -> link.delay(S3_ANY, Duration.ofMillis(100 + random.nextInt(700))));
            case S3_ERROR -> failS3();
            case S3_LOST_REPLY -> onLink(4, link -> link.loseReply(S3_WRITE));
            case SQL_CUT -> onLink(2, link -> link.cut(oneOf(SQL_COMMIT, "LOAD DATA", "UPDATE ")));
            case SQL_LOST_REPLY -> onLink(2, link -> link.loseReply(SQL_COMMIT));
            case FULL_DISK -> fillDisk();
            case COMPACTION -> outside.compact();
            case EXPIRY -> outside.expire();
            case ALTERED_TABLE -> outside.alter();
            case NEW_FIELD -> {
                feed.addField();
                supervisor.awaitCommitted(feed.sent() + 1);
            }
        }
        count(step.kind(), run);
    }

    private void count(Kind kind, Run run) {
        tally.struck(kind, run.engine, destination.direct().target());
    }

    private void replace(Run run, EngineJvm next) {
        supervisor.kill(run);
        succeed(run, next);
    }

    private void succeed(Run run, EngineJvm next) {
        if (next != run.engine) {
            tally.note("Changes of engine");
        }
        supervisor.start(next);
    }

    /** Kills the run, and then its successor at about the time of the claim. */
    private void killAtStart(Run run, EngineJvm next) {
        replace(run, run.engine);
        count(Kind.KILL, run);
        supervisor.await("start", () -> supervisor.current().isStarting());
        // Returns early at the first commit, so a quick start is hit just after that.
        supervisor.happensWithin(
                Duration.ofMillis(random.nextInt(4_000)),
                () -> supervisor.current().committed() > 0);
        replace(supervisor.current(), next);
    }

    /** Freezes the run until another has taken over and committed. It must then end without committing. */
    private void zombie(Run zombie, EngineJvm next) {
        zombie.process.pause();
        long sentBefore = feed.sent();
        succeed(zombie, next);
        supervisor.await("start", () -> supervisor.current().isStarting());
        Duration patience = LONGEST_FREEZE.multipliedBy(next == EngineJvm.EMBEDDED ? 1 : 3);
        boolean takenOver =
                supervisor.happensWithin(patience, () -> supervisor.current().committed() > sentBefore);
        if (!takenOver) {
            tally.note("Zombies woken before their successor had committed");
        }
        zombie.process.resume();
        supervisor.await(
                "end as a zombie", () -> !zombie.process.isAlive() || (takenOver && zombie.committed() > sentBefore));
        if (zombie.process.isAlive()) {
            findings.accept("A zombie committed after the takeover\n  See " + zombie.log);
            supervisor.kill(zombie);
        } else {
            supervisor.judge(zombie);
        }
    }

    private void failCatalog(int status) {
        Request request = oneOf(Request.COMMIT, Request.COMMIT, Request.LOAD_TABLE);
        for (int left = 1 + random.nextInt(2); left > 0; left--) {
            catalog().fail(request, status);
        }
        supervisor.await("call the catalog", () -> catalog().pendingFaults() == 0);
    }

    /** A commit times out, and reaches the catalog before, during or after the pipeline's next tries. */
    private void delayCommit() {
        HeldCommit held = catalog().holdNextCommit();
        supervisor.await("send a commit", held::hasArrived);
        pause(oneOf(100L, 1_000L));
        tally.note(held.release() == 200 ? "Late commits that landed" : "Late commits that were refused");
    }

    private void expireTokens() {
        PolarisRules rules = catalog().polaris().lapsedStatus(oneOf(401, 419));
        int refused = rules.lapsedRequests();
        rules.lapseTokens();
        supervisor.await("use its token", () -> rules.lapsedRequests() > refused);
    }

    private void failS3() {
        String[] error =
                oneOf("500 InternalError", "503 SlowDown", "400 RequestTimeout").split(" ");
        String body = "<Error><Code>" + error[1] + "</Code><Message>Injected</Message></Error>";
        String reply = "HTTP/1.1 %s %s\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
                .formatted(error[0], error[1], body.length(), body);
        String request = oneOf(S3_WRITE, S3_ANY);
        onLink(6, link -> link.answer(request, reply));
    }

    private void onLink(int mostRequests, Consumer<FaultyLink> fault) {
        for (int left = 1 + random.nextInt(mostRequests); left > 0; left--) {
            fault.accept(destination.link());
        }
        supervisor.await("send the request", () -> destination.link().pendingFaults() == 0);
    }

    /** Lowers the limit on file sizes until a write fails. The higher limits let a commit's smaller files through. */
    private void fillDisk() {
        Run run = supervisor.current();
        int failed = run.failedWrites();
        BooleanSupplier struck = () -> run.failedWrites() > failed || !run.process.isAlive();
        run.process.limitFileSize(oneOf(0, 300, 1_500, 5_000));
        if (!supervisor.happensWithin(Duration.ofSeconds(1), struck)) {
            run.process.limitFileSize(0);
            supervisor.await("tell of a failed write", struck);
        }
        pause(500);
        if (run.process.isAlive()) {
            run.process.liftFileSizeLimit();
        }
    }

    private LocalRestCatalog catalog() {
        return destination.catalog();
    }

    private void pause(long mostMillis) {
        LockSupport.parkNanos(Duration.ofMillis(random.nextLong(mostMillis)).toNanos());
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
