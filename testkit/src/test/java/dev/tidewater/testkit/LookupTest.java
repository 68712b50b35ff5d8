package dev.tidewater.testkit;

import static dev.tidewater.testkit.ColumnStepsTest.flow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Flow;
import dev.tidewater.Lookup;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.value.Schemas;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.Test;

class LookupTest {
    private final MemorySource table = MemorySource.of(Schemas.parse("code string, name string"));
    private final Flow visits = flow("id int, country string");

    @Test
    void rowsWithoutAMatchAreKeptUnlessTheJoinIsInner() {
        table.append("a", "fr", "France");
        table.append("b", null, "Nowhere");
        table.append("b", null, "Elsewhere");
        Source countries = table.endingHere();
        Flow named = visits.lookup(Lookup.in(countries).on("country", "code").prefix("country_"));
        Flow known = visits.lookup(Lookup.in(countries).on("country", "code").inner());

        List<?>[] rows = {List.of(1, "FR"), List.of(2, "fr"), Arrays.asList(3, null)};
        assertThat(TransformDriver.of(named).rows(rows))
                .extracting(row -> row.get("country_name"))
                .containsExactly(null, "France", null);
        assertThat(TransformDriver.of(known).rows(rows)).hasToString("[{id=2, country=fr, name=France}]");
        assertThat(table.openConnections()).isZero();
    }

    @Test
    void keysOfSeveralColumnsAndOfDifferentWidthsAreComparedWhole() {
        MemorySource many = MemorySource.of(Schemas.parse("a string, b string, n int, found int"));
        IntStream.range(0, 3_000).forEach(n -> many.append("a", "ab", "c", n, n));
        Flow flow = flow("a string, b string, n long")
                .lookup(Lookup.in(many.endingHere()).on("a").on("b").on("n"));

        assertThat(TransformDriver.of(flow)
                        .rows(
                                List.of("ab", "c", 0L),
                                List.of("ab", "c", 2_999L),
                                List.of("a", "bc", 1L),
                                List.of("ab", "c", (1L << 32) + 1)))
                .extracting(row -> row.get("found"))
                .containsExactly(0, 2_999, null, null);
    }

    @Test
    void clashesAndKeysThatDoNotCompareAreRefusedAtStartWithoutReading() {
        Lookup lookup = Lookup.in(table);

        assertThatThrownBy(visits.rename("id", "NAME").lookup(lookup.on("country", "code"))::schema)
                .hasMessageContainingAll("both have a column 'name'", "prefix");
        assertThatThrownBy(visits.lookup(lookup.on("id", "code"))::schema).hasMessageContaining("no common type");
        assertThatThrownBy(visits.lookup(lookup.on("country"))::schema).hasMessageContaining("no column 'country'");
        assertThatThrownBy(() -> visits.lookup(lookup)).hasMessageContaining("needs a key");
    }

    @Test
    void aTableThatCannotServeFailsTheRunAndBlamesNoRecord() {
        IntStream.range(0, 1_000).forEach(n -> table.append("a", "code" + n, "name"));
        Source large = table.endingHere();
        table.append("b", "code7", "again");
        Source repeating = table.endingHere();
        table.appendBadRecord("a", "it is torn");

        assertFails(Lookup.in(large).maxBytes(1_000), "limit of 1000 bytes");
        assertThat(table.furthestRead().get("a")).isLessThan(1_000);
        assertFails(Lookup.in(repeating), "more than one row with the key \"code7\"");
        assertFails(Lookup.in(table.endingHere()), "a, offset 1000: it is torn");
        assertFails(Lookup.in(table), "has no end");
    }

    @Test
    void theTasksOfARunShareOneLoadAndTheNextRunLoadsAgain() {
        table.append("a", "fr", "France");
        Counting counting = new Counting(table.endingHere(), new AtomicInteger());
        MemorySource source = MemorySource.of(Schemas.parse("code string"));
        source.append("a", "fr");
        Pipeline pipeline = Pipeline.named("p")
                .read(source)
                .lookup(Lookup.in(Pipeline.named("countries").read(counting).filter("code <> ''"))
                        .on("code"))
                .write(MemorySink.create());

        for (int run = 0; run < 2; run++) {
            try (Coordinator coordinator = Coordinator.submit(pipeline, true)) {
                Claim claim = coordinator.claim();
                try (Task first = new Task(claim.tasks());
                        Task second = new Task(claim.tasks())) {
                    assertThat(counting.loads()).hasValue(run);
                    for (Task task : List.of(first, second)) {
                        task.assign(claim.work());
                        task.poll(Duration.ZERO);
                    }
                }
            }
            assertThat(counting.loads()).hasValue(run + 1);
        }
    }

    private void assertFails(Lookup lookup, String cause) {
        assertThatThrownBy(() -> TransformDriver.of(visits.lookup(lookup.on("country", "code")))
                        .rows(List.of(1, "fr")))
                .isNotInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("the lookup table", cause);
    }

    private record Counting(Source source, AtomicInteger loads) implements Source {
        @Override
        public Schema schema() {
            return source.schema();
        }

        @Override
        public SplitEnumerator openEnumerator() {
            loads.incrementAndGet();
            return source.openEnumerator();
        }

        @Override
        public SplitReader openReader() {
            return source.openReader();
        }
    }
}
