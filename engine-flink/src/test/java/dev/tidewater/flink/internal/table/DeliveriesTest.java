package dev.tidewater.flink.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Pipeline;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.EngineRows;
import dev.tidewater.spi.engine.Submission;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.spi.engine.TaskResult;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.value.Schemas;
import java.util.List;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.Test;

class DeliveriesTest {
    private static final Schema SCHEMA = Schemas.parse("n long");

    @Test
    void aCommitterThatIsRestartedWithoutItsWritersKeepsTheFilesThatItCommitted() {
        MemorySink sink = MemorySink.create();
        Submission run;
        List<TaskResult> results;
        try (Coordinator client = Coordinator.submit(
                        Pipeline.named("numbers").read(new Rows()).write(sink), true);
                Task writer = new Task(client.claim().tasks())) {
            run = client.submission();
            RowBatcher rows = new RowBatcher(RowType.of(new BigIntType()), SCHEMA, "rows");
            rows.add(GenericRowData.of(7L));
            rows.drainTo(writer::push);
            results = List.of(writer.flush());
        }

        for (int attempt = 0; attempt < 2; attempt++) {
            try (Deliveries committer = new Deliveries(run)) {
                committer.claim();
                committer.commitWhole(results);
                assertThat(committer.report().progress().rowsWritten()).isEqualTo(1);
            }
        }

        assertThat(sink.rows()).extracting(row -> row.values().get(0)).containsExactly(7L);
    }

    private static final class Rows extends EngineRows {
        private static final long serialVersionUID = 1L;

        @Override
        public Schema schema() {
            return SCHEMA;
        }
    }
}
