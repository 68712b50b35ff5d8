package dev.tidewater.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.internal.transform.Select;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** SQL expressions over a column of every type. A row's result must not depend on the other rows of its batch. */
final class SqlTarget implements Target {
    private final List<Batch> rows = JsonTargets.MESSAGES.stream()
            .map(message -> batch(List.of(message)))
            .toList();
    private final Batch all = batch(JsonTargets.MESSAGES);

    @Override
    public List<byte[]> seeds() {
        return Stream.of(
                        "*",
                        "-i * 2 + l % 7 - n / 3 AS r, f + d AS q",
                        "b AND NOT (i IN (1, -7, NULL) OR s LIKE 'é%_' ESCAPE '!') OR d BETWEEN 0 AND 1e3 AS r",
                        "CASE WHEN s IS NULL THEN 'x' ELSE upper(s) || lpad('a', 5, '-') END AS r",
                        "CAST(n AS string) AS r, CAST(s AS int) AS q, coalesce(i, l, 0) AS p",
                        "o.a, v[1].e AS r, m['k'] AS q, size(v) AS p",
                        "date_trunc('week', tz) AS r, date_diff('day', ts, TIMESTAMP '2024-01-01 00:00:00') AS q",
                        "day + INTERVAL '1' MONTH AS r, date_format(ts, 'yyyy-MM-dd') AS q, from_epoch(i, 'seconds') AS p",
                        "regexp_replace(s, '(a)+', '$1') AS r, substring(s, 2, 1) AS q, split(s, '') AS p",
                        "round(w, 2) AS r, greatest(i, n, 1.5) AS q, power(abs(f), 2) AS p, nullif(\"i\", 0) AS z")
                .map(text -> text.getBytes(UTF_8))
                .toList();
    }

    @Override
    public boolean check(byte[] input) {
        String sql = new String(input, UTF_8);
        Stage stage;
        try {
            stage = new Select(List.of(sql)).bind(all.schema());
        } catch (PipelineException e) {
            return false;
        }
        List<Object> together = results(stage, List.of(all));
        List<Object> apart = results(new Select(List.of(sql)).bind(all.schema()), rows);
        if (!sql.toLowerCase(Locale.ROOT).matches("(?s).*(now|current_).*")) {
            Target.requireEqual(apart, together, "A row at a time");
        }
        return true;
    }

    /** It is empty if a row is bad. */
    private static List<Object> results(Stage stage, List<Batch> batches) {
        List<Object> results = new ArrayList<>();
        try {
            for (Batch batch : batches) {
                Batch result = stage.apply(batch);
                for (int row = 0; row < result.size(); row++) {
                    results.add(Rows.row(result.columns(), row));
                }
            }
        } catch (BadRecordException e) {
            results.clear();
        }
        return results;
    }

    private static Batch batch(List<byte[]> messages) {
        Decoder decoder = JsonTargets.EVERY_TYPE.decoder();
        messages.forEach(message -> decoder.decode(message, 0, message.length));
        return Rows.batch(JsonTargets.EVERY_TYPE.schema(), decoder.columns());
    }
}
