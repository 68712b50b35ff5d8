package dev.tidewater.iceberg;

import static dev.tidewater.local.LocalRestCatalog.Request.COMMIT;
import static dev.tidewater.local.LocalRestCatalog.Request.CREDENTIALS;
import static dev.tidewater.local.LocalRestCatalog.Request.TOKEN;
import static dev.tidewater.local.PolarisRules.CLIENT_SECRET;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpServer;
import dev.tidewater.PipelineException;
import dev.tidewater.local.LocalRestCatalog;
import dev.tidewater.local.LocalS3;
import dev.tidewater.local.PolarisRules;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.TransientException;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Iceberg's REST server under Polaris's rules, with its tables on a real S3 server. */
class PolarisTest extends ManagementContract {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration BRIEF = Duration.ofSeconds(4);

    private static LocalS3 s3;
    private static LocalRestCatalog rest;
    private static PolarisRules rules;

    @BeforeAll
    static void startServers() {
        s3 = LocalS3.start();
        rest = LocalRestCatalog.startLikePolaris(s3);
        rules = rest.polaris().requireRealm(true);
        // Loads the SDK, which could otherwise outlast the brief keys.
        Run.append(polaris(CLIENT_SECRET).table("db.first"), Run.IDS, List.of(Rows.row(1L)));
    }

    @AfterAll
    static void stopServers() {
        rest.close();
        s3.close();
    }

    @AfterEach
    void restoreRules() {
        rules.tokenLifetime(HOUR).keyLifetime(HOUR).lapsedStatus(401).offerRefresh(true);
        assertThat(rest.pendingFaults()).isZero();
    }

    @Override
    IcebergCatalog catalog() {
        return polaris(CLIENT_SECRET);
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 419})
    void aRefusedTokenIsReplacedAndTheRequestSentAgain(int status) {
        rules.lapsedStatus(status);
        Run run = start();
        int lapsed = rules.lapsedRequests();

        rules.lapseTokens();
        run.commit(1);
        rules.lapseTokens();
        run.commit(2);
        rest.fail(COMMIT, status);
        run.commit(3);

        assertThat(rules.lapsedRequests()).isGreaterThanOrEqualTo(lapsed + 2);
        assertThat(ids()).containsExactly(1L, 2L, 3L);
    }

    @Test
    void theCatalogThatAnEngineOpensAlsoReplacesItsToken() throws IOException {
        start();
        Catalog opened = CatalogUtil.buildIcebergCatalog("lake", catalog().icebergProperties(), null);
        try (Closeable closing = (Closeable) opened) {
            rules.lapseTokens();

            assertThat(opened.tableExists(identifier())).isTrue();
        }
    }

    @Test
    void oneFailedRefreshOfTheTokenDoesNotBlockTheClient() {
        Run run = start(
                catalog().property("rest-metrics-reporting-enabled", "false").table(name), "events", Run.IDS);
        Run.Commit commit = run.prepare(1);
        rules.lapseTokens();
        rest.fail(TOKEN, 503);

        assertThatThrownBy(commit::send).isInstanceOf(TransientException.class);
        commit.send();

        assertThat(ids()).containsExactly(1L);
    }

    @Test
    void workersOutliveTheirKeysAndTokensWhereOneThatDoesNotRefreshIsRefused() throws InterruptedException {
        rules.keyLifetime(BRIEF).tokenLifetime(BRIEF);
        Run run = start();
        byte[] shipped = SerializationUtil.serializeToBytes(run.committer.writerFactory());
        assertThat(rules.secrets())
                .filteredOn(secret -> new String(shipped, ISO_8859_1).contains(secret))
                .containsExactly(CLIENT_SECRET);
        // Its file is open, and will be uploaded with other keys.
        SinkWriter early = SerializationUtil.<SinkWriter.Factory>deserializeFromBytes(shipped)
                .open(() -> Run.MEMORY);
        early.write(Rows.batch(Run.IDS, List.of(Rows.row(1L))));
        rules.offerRefresh(false);
        Run reloading = start(catalog().table(name + "_reloading"), "events", Run.IDS);
        IcebergCatalog neverRefreshing = catalog().property("client.refresh-credentials-enabled", "false");
        Run stale = start(neverRefreshing.table(name + "_stale"), "events", Run.IDS);
        int refreshes = rules.keyRefreshes();

        Thread.sleep(BRIEF.toMillis());
        rules.keyLifetime(HOUR).tokenLifetime(HOUR).offerRefresh(true);

        try (early;
                SinkWriter restarted = SerializationUtil.<SinkWriter.Factory>deserializeFromBytes(shipped)
                        .open(() -> Run.MEMORY)) {
            run.commit(early.flush());
            restarted.write(Rows.batch(Run.IDS, List.of(Rows.row(2L))));
            run.commit(restarted.flush());
        }
        assertThat(rules.keyRefreshes()).isEqualTo(refreshes + 1);
        reloading.commit(3);
        assertThat(rules.keyRefreshes()).isEqualTo(refreshes + 1);
        assertThatThrownBy(() -> stale.commit(4))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContaining("Status Code: 403");
        assertThat(ids()).containsExactly(1L, 2L);
    }

    @Test
    void aCatalogThatIsDownWhenAWorkerNeedsKeysIsATransientFault() {
        IcebergTable table = catalog().property("rest.client.max-retries", "1").table(name);
        rest.fail(CREDENTIALS, 503);
        rest.fail(CREDENTIALS, 503);

        assertThatThrownBy(() -> stageOneRow(table))
                .isInstanceOf(TransientException.class)
                .hasMessageContaining("Cannot get keys to S3");
        stageOneRow(table);
    }

    @ParameterizedTest
    @CsvSource({
        "503, SlowDown, true",
        "500, InternalError, true",
        "400, RequestTimeout, true",
        "400, ExpiredToken, true",
        "400, , true",
        "400, InvalidArgument, false",
        "403, AccessDenied, false",
        "404, NoSuchBucket, false",
        "501, NotImplemented, false"
    })
    void anAnswerOfS3IsTransientOrPermanentAndNeverABadRecord(int status, String code, boolean passes)
            throws IOException {
        HttpServer refusing = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        refusing.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
                if (code == null) {
                    // As to a HEAD, whose answer has no body.
                    exchange.sendResponseHeaders(status, -1);
                } else if (exchange.getRequestMethod().equals("PUT")) {
                    byte[] error = "<Error><Code>%s</Code><Message>%1$s</Message></Error>"
                            .formatted(code)
                            .getBytes(UTF_8);
                    exchange.sendResponseHeaders(status, error.length);
                    exchange.getResponseBody().write(error);
                } else {
                    exchange.sendResponseHeaders(exchange.getRequestMethod().equals("HEAD") ? 404 : 204, -1);
                }
            }
        });
        refusing.start();
        try {
            IcebergCatalog lake = withOwnKeys(catalog())
                    .property(
                            "s3.endpoint",
                            "http://127.0.0.1:" + refusing.getAddress().getPort())
                    .property("s3.retry.num-retries", "0");

            assertThatThrownBy(() -> stageOneRow(lake.table(name)))
                    .isExactlyInstanceOf(passes ? TransientException.class : PipelineException.class)
                    .hasMessageContaining(code == null ? "400" : code);
        } finally {
            refusing.stop(0);
        }
    }

    @Test
    void keysOfTheUsersOwnServeWhereNoneAreVended() {
        int refreshes = rules.keyRefreshes();

        start(withOwnKeys(catalog()).table(name), "events", Run.IDS).commit(1);

        assertThat(ids()).containsExactly(1L);
        assertThat(rules.keyRefreshes()).isEqualTo(refreshes);
    }

    @Test
    void aJdbcCatalogKeepsItsTablesOnS3() {
        s3.createBucket("jdbc");
        IcebergCatalog lake = withOwnKeys(IcebergCatalog.of(
                "lake",
                Map.of(
                        "type",
                        "jdbc",
                        "uri",
                        "jdbc:sqlite:" + directory.resolve("db"),
                        "warehouse",
                        "s3://jdbc/lake")));

        Run.append(lake.table(name), Run.IDS, List.of(Rows.row(1L)));

        assertThat(SourceTable.ids(SourceTable.read(lake.table(name)))).containsExactly(1L);
    }

    @Test
    void aBranchIsOverwrittenOnS3() {
        start().commit(1);

        start(sink().branch("audit").overwrite(), "events", Run.IDS).commit(2);

        assertThat(SourceTable.ids(SourceTable.read(sink().branch("audit")))).containsExactly(2L);
        assertThat(ids()).containsExactly(1L);
    }

    @Test
    void aDropAsksForNoPurge() {
        start().commit(1);

        assertThatThrownBy(() -> catalog().purgeTableIfExists(name)).hasMessageContaining("Unable to purge");
        assertThat(catalog().dropTableIfExists(name)).isTrue();
    }

    @Test
    void mistakesAreNamedAndNoSecretShows() {
        start().commit(1);
        List<String> shown = new ArrayList<>(List.of(catalog().toString(), sink().toString()));
        shown.add(TableMetadataParser.toJson(((BaseTable) table()).operations().current()));
        Map<String, IcebergCatalog> mistakes = Map.of(
                "unauthorized_client", polaris(CLIENT_SECRET + "-mistyped"),
                "invalid_scope", catalog().property("scope", "catalog"),
                "realm", catalog().property("header.Polaris-Realm", "elsewhere"),
                "Unable to find warehouse", catalog().property("warehouse", "s3://lake"));

        mistakes.forEach((cause, lake) -> {
            Throwable failure = catchThrowable(() -> new Run(lake.table(name)));
            assertThat(failure).isExactlyInstanceOf(PipelineException.class).hasMessageContaining(cause);
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            shown.add(trace.toString());
        });

        assertThat(String.join("\n", shown)).doesNotContain(rules.secrets());
    }

    private static IcebergCatalog polaris(String secret) {
        String uri = rest.uri();
        IcebergCatalog lake = IcebergCatalog.polaris(uri, "lakehouse", "tidewater-client", secret)
                .property("header.Polaris-Realm", "POLARIS");
        return lake;
    }

    private static IcebergCatalog withOwnKeys(IcebergCatalog catalog) {
        IcebergCatalog lake = catalog.withoutVendedCredentials();
        for (Map.Entry<String, String> property : s3.properties().entrySet()) {
            lake = lake.property(property.getKey(), property.getValue());
        }
        return lake;
    }

    private static void stageOneRow(IcebergTable table) {
        try (SinkCommitter committer = table.openCommitter("events", Run.IDS)) {
            committer.ensureDestination();
            try (SinkWriter writer = committer.writerFactory().open(() -> Run.MEMORY)) {
                writer.write(Rows.batch(Run.IDS, List.of(Rows.row(1L))));
                assertThat(writer.flush()).hasSize(1);
            }
        }
    }
}
