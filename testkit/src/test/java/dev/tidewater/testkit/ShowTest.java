package dev.tidewater.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Pipeline;
import dev.tidewater.value.Schemas;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ShowTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final PrintStream out = new PrintStream(printed, false, UTF_8);

    @Test
    void aSourceIsPrintedAsATableUpToWhatItHoldsNow() {
        MemorySource source =
                MemorySource.of(Schemas.parse("name string, price decimal(5,2), tags list<int>, more map<string,int>"));
        source.append("b", "東京", null, List.of(), null);
        source.append("a", "two\nlines", new BigDecimal("1.50"), Arrays.asList(1, null), Map.of("k", 2));

        source.show(10, out);

        assertThat(printed.toString(UTF_8)).isEqualTo("""
                +------------+-------+-----------+--------+
                | name       | price | tags      | more   |
                +------------+-------+-----------+--------+
                | two\\nlines |  1.50 | [1, NULL] | {k: 2} |
                | 東京       |  NULL | []        | NULL   |
                +------------+-------+-----------+--------+
                2 rows
                """);
        assertThat(source.openConnections()).isZero();
    }

    @Test
    void aPipelineShowsItsFirstRowsAndLeavesItsSinkAlone() {
        MemorySource source = MemorySource.of(Schemas.parse("n int"));
        for (int n = 0; n < 10; n++) {
            source.append("a", n);
        }
        source.appendBadRecord("b", "it is torn");
        MemorySink sink = MemorySink.create();
        Pipeline pipeline = Pipeline.named("p").read(source).filter("n > 6").write(sink);

        pipeline.show(2, out);

        assertThat(printed.toString(UTF_8)).endsWith("| 7 |\n| 8 |\n+---+\nfirst 2 rows\n");
        assertThat(sink.exists()).isFalse();
        assertThatThrownBy(() -> pipeline.show(4, out)).hasMessageContainingAll("b, offset 0", "torn");
        assertThat(source.openConnections()).isZero();
    }
}
