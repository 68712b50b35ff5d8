package dev.tidewater.cli.internal.commands;

import dev.tidewater.Flow;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.spi.Encoder;
import dev.tidewater.spi.Stage;
import dev.tidewater.text.Json;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.apache.iceberg.Schema;
import picocli.CommandLine.Option;

/** Prints the first rows of a flow. */
final class Rows {
    @Option(
            names = {"-n", "--rows"},
            paramLabel = "COUNT",
            description = "How many rows; 20 by default.")
    int count = 20;

    private int printed;

    void print(Flow flow, boolean json, PrintStream out) {
        if (json) {
            flow.transform(schema -> printing(schema, out))
                    .show(count, new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
        } else {
            flow.show(count, out);
        }
    }

    private Stage printing(Schema schema, PrintStream out) {
        Encoder encoder = Json.allColumns().encoder(schema);
        return new Stage() {
            @Override
            public Schema schema() {
                return schema;
            }

            @Override
            public Batch apply(Batch batch) {
                BytesColumn lines = encoder.encode(batch);
                for (int row = 0; row < batch.size() && printed < count; row++, printed++) {
                    out.write(lines.bytes(), lines.start(row), lines.end(row) - lines.start(row));
                    out.println();
                }
                return batch;
            }
        };
    }
}
