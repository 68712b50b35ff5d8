package dev.tidewater.spark;

import static dev.tidewater.spark.TestSession.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.testkit.Step;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlowDatasetTest {
    private final Numbers numbers = new Numbers();
    private final List<List<Long>> batches = new ArrayList<>();

    @TempDir
    private Path checkpoint;

    @Test
    void aBatchHasTheFlowsStepsAndSurvivesAFailedTask() {
        numbers.produce("a", 250);
        numbers.source.appendTombstone("a");
        numbers.source.skip("empty", 0);
        numbers.produce("b", 250);
        numbers.faults.at(Step.READ).after(2).once().failTransiently();

        Dataset<Row> rows =
                SparkTables.read(SPARK, numbers.flow().filter("n >= 100").select("n - 100 AS m"));

        assertThat(rows.columns()).containsExactly("m");
        assertThat(longs(rows)).isEqualTo(range(0, 400));
        assertThat(numbers.source.openConnections()).isZero();
    }

    @Test
    void aBadRecordFailsTheQueryAndIsNamed() {
        numbers.source.appendBadRecord("a", "it is torn");

        assertThatThrownBy(() -> SparkTables.read(SPARK, numbers.flow()).count())
                .hasMessageContaining("a, offset 0: it is torn");
    }

    @Test
    void aStreamReplaysAnUnfinishedBatchAsItWasAndThenReadsOn() throws Exception {
        numbers.produce("a", 10);
        assertThatThrownBy(() -> readAvailable(true)).hasMessageContaining("crash");
        numbers.produce("a", 10);
        numbers.produce("added", 10);
        numbers.faults.at(Step.DISCOVER).once().failTransiently();

        readAvailable(false);
        readAvailable(false);

        assertThat(batches).containsExactly(range(0, 10), range(0, 10), range(10, 30));
        assertThat(numbers.source.openConnections()).isZero();
    }

    private void readAvailable(boolean crash) throws Exception {
        SparkTables.stream(SPARK, numbers.flow())
                .writeStream()
                .trigger(Trigger.AvailableNow())
                .option("checkpointLocation", checkpoint.toString())
                .foreachBatch((VoidFunction2<Dataset<Row>, Long>) (rows, epoch) -> {
                    batches.add(longs(rows));
                    if (crash) {
                        throw new IllegalStateException("crash");
                    }
                })
                .start()
                .awaitTermination();
    }

    private static List<Long> longs(Dataset<Row> rows) {
        return rows.as(Encoders.LONG()).collectAsList().stream().sorted().toList();
    }

    private static List<Long> range(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }
}
