package dev.tidewater.campaign;

import static dev.tidewater.endtoend.EngineJvm.EMBEDDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.campaign.Plan.Step;
import dev.tidewater.endtoend.EngineJvm;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A slice of the campaign. It keeps to the embedded engine, since the tours kill Spark and Flink. */
class CampaignTest {
    private static Services services;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    @BeforeAll
    static void startServers() {
        services = new Services();
    }

    @AfterAll
    static void stopServers() {
        services.close();
    }

    @Test
    void everyKindOfFaultLeavesTheRowsExact() {
        Tally tally = run(
                false,
                plan(
                        Target.UPSERT,
                        Kind.CATALOG_5XX,
                        Kind.CATALOG_429,
                        Kind.CATALOG_LOST_REPLY,
                        Kind.CATALOG_LATE_COMMIT,
                        Kind.EXPIRED_TOKEN,
                        Kind.S3_SLOW,
                        Kind.S3_ERROR,
                        Kind.S3_LOST_REPLY),
                plan(
                        Target.LOCAL_APPEND,
                        Kind.NEW_FIELD,
                        Kind.FULL_DISK,
                        Kind.COMPACTION,
                        Kind.EXPIRY,
                        Kind.KILL_AT_START,
                        Kind.ALTERED_TABLE),
                plan(Target.SINGLESTORE, Kind.SQL_CUT, Kind.SQL_LOST_REPLY, Kind.FREEZE),
                plan(Target.KAFKA, Kind.ZOMBIE, Kind.BROKER_RESTART));

        assertThat(tally.findings()).isEmpty();
        assertThat(tally.verdicts()).hasSize(4).allMatch(Verdict::isClean);
        assertThat(tally.kindsStruck()).containsOnly(Kind.values());
    }

    @Test
    void theCheckFindsTheDoubledRowsOfABrokenFenceAndALostAndAChangedRow() {
        Tally tally = run(true, plan(Target.APPEND, Kind.ZOMBIE));

        assertThat(tally.findings()).anyMatch(finding -> finding.contains("A zombie committed after the takeover"));
        assertThat(tally.verdicts()).singleElement().satisfies(verdict -> {
            assertThat(verdict.doubled()).isNotEmpty();
            assertThat(verdict.lost()).containsExactly(Sabotage.LOST_ID);
            assertThat(verdict.changed()).containsOnlyKeys(Sabotage.CHANGED_ID);
        });
    }

    @Test
    void theWholeCampaignFollowsFromItsSeedAndKillsAndFreezesEveryEngineWithEverySink() {
        List<Plan> plans = Plan.all(Options.parse());

        assertThat(plans).isEqualTo(Plan.all(Options.parse())).isNotEqualTo(Plan.all(Options.parse("--seed", "2")));
        assertThat(plans)
                .hasSize(EngineJvm.values().length * Target.values().length)
                .allSatisfy(plan -> assertThat(plan.steps()).map(Step::kind).contains(Kind.KILL, Kind.ZOMBIE));
        assertThat(plans).flatMap(Plan::steps).hasSizeGreaterThanOrEqualTo(1000);
    }

    private Tally run(boolean sabotage, Plan... plans) {
        return Campaign.run(
                List.of(plans), plans.length, services, new Launcher(directory, false, sabotage), directory);
    }

    private static Plan plan(Target target, Kind... kinds) {
        List<Step> steps =
                Stream.of(kinds).map(kind -> new Step(kind, EMBEDDED)).toList();
        return new Plan(EMBEDDED, target, 1, steps);
    }
}
