package dev.tidewater.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Counter;
import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.value.Schemas;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ColumnStepsTest {
    static final BatchEngine ENGINE = new BatchEngine(sink -> sink);

    @Test
    void withColumnAddsOrReplacesAndDropRemoves() {
        Flow flow = flow("price int, n int, secret string")
                .withColumn("the total", "price * n")
                .withColumn("price", "price + 0.5")
                .drop("secret", "N");

        assertThat(TransformDriver.of(flow).rows(List.of(2, 3, "x"))).hasToString("[{price=2.5, the total=6}]");
        assertThatThrownBy(flow.drop("secret")::schema).hasMessageContaining("no column 'secret'");
        assertThatThrownBy(flow.drop("price", "the total")::schema).hasMessageContaining("at least one column");
        assertThatThrownBy(flow.withColumn("x", "1, 2")::schema).hasMessageContaining("unexpected");
    }

    @Test
    void explodedRowsKeepTheirOffsets() {
        MemorySource source = MemorySource.of(Schemas.parse("tags list<string>, id int"));
        source.append("a", Arrays.asList("x", null), 0);
        source.append("a", List.of(), 1);
        source.append("a", null, 2);
        source.append("a", List.of("y", "z"), 3);
        Flow flow = Pipeline.named("p").read(source);
        MemorySink inner = MemorySink.create();
        MemorySink outer = MemorySink.create();

        ENGINE.run(flow.explode("tags").write(inner));
        ENGINE.run(flow.explodeOuter("tags").write(outer));

        assertThat(inner.rows()).hasToString("[a@0[x, 0], a@0[null, 0], a@3[y, 3], a@3[z, 3]]");
        assertThat(outer.rows())
                .hasToString("[a@0[x, 0], a@0[null, 0], a@1[null, 1], a@2[null, 2], a@3[y, 3], a@3[z, 3]]");
        assertThatThrownBy(flow.explode("id")::schema).hasMessageContaining("not a list or a map");
    }

    @Test
    void aMapExplodesIntoKeysAndValues() {
        Flow flow = flow("m map<string,int>").explodeOuter("m").select("m.key, m.value");

        assertThat(TransformDriver.of(flow).rows(List.of(Map.of("k", 1)), List.of(Map.of())))
                .hasToString("[{key=k, value=1}, {key=null, value=null}]");
    }

    @Test
    void aWideRowWithALongListIsExplodedInPieces() {
        MemorySource source = MemorySource.of(Schemas.parse("text string, items list<int>"));
        source.append("a", "x".repeat(100_000), Collections.nCopies(500, 1));
        Flow flow = Pipeline.named("p").read(source).explode("items").filter("items > 0");
        List<Integer> sizes = new ArrayList<>();

        try (Task task = Task.handingOver(flow, batch -> sizes.add(batch.size()))) {
            Discovery found = source.openEnumerator().discover(Optional.empty());
            task.assign(List.of(new Assignment(found.backlog().get(0), 1, Map.of())));
            task.poll(Duration.ZERO);
            assertThat(task.count(Counter.ROWS_WRITTEN)).isEqualTo(500);
            assertThat(task.count(Counter.ROWS_DROPPED)).isZero();
        }

        assertThat(sizes).allMatch(size -> size <= 50);
    }

    @Test
    void maskGivesTheHmacOfTheTextAndNeverShowsItsKey() {
        // Test case 2 of RFC 4231.
        String digest = "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843";
        Flow flow = flow("email string, id long, text string")
                .mask("email", "Jefe")
                .mask("id", "Jefe")
                .mask("text", "Jefe");

        List<Map<String, Object>> rows = TransformDriver.of(flow)
                .rows(List.of("what do ya want for nothing?", 42L, "42"), Arrays.asList(null, null, ""));

        assertThat(rows.get(0))
                .containsEntry("email", digest)
                .containsEntry("id", rows.get(0).get("text"));
        assertThat(rows.get(1)).containsEntry("email", null).doesNotContainEntry("text", "");
        assertThat(flow.toString()).contains("mask email").doesNotContain("Jefe");
        assertThatThrownBy(flow.mask("mail", "Jefe")::schema)
                .hasMessageContaining("no column 'mail'")
                .hasMessageNotContaining("Jefe");
        assertThatThrownBy(() -> flow.mask("email", "")).hasMessageContaining("is empty");
    }

    static Flow flow(String schema) {
        return Pipeline.named("p").read(MemorySource.of(Schemas.parse(schema)));
    }
}
