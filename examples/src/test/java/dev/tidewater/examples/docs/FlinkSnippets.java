package dev.tidewater.examples.docs;

import dev.tidewater.Catalog;
import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.Source;
import dev.tidewater.flink.FlinkEngine;
import dev.tidewater.flink.FlinkTables;
import java.time.Duration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** The code in docs/flink.md. */
final class FlinkSnippets {
    private FlinkSnippets() {}

    static RunResult run(Pipeline clicks) {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        RunResult done = FlinkEngine.on(env).run(clicks);
        return done;
    }

    static void join(StreamExecutionEnvironment env, Catalog lake, Source topic) {
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        FlinkTables.register(tables, "lake", lake);

        Flow clicks = Pipeline.named("clicks").read(topic).filter("user_id > 0");
        tables.createTemporaryView("clicks", FlinkTables.read(tables, clicks));

        Table named = tables.sqlQuery("SELECT u.name, c.url FROM clicks c JOIN lake.db.users u ON c.user_id = u.id");
        Source rows = FlinkTables.source(tables, named);
        FlinkEngine.on(env).run(Pipeline.named("named").read(rows).write(lake.table("db.named")));
    }

    static Table windows(StreamTableEnvironment tables, Flow clicks) {
        Table stream = FlinkTables.stream(tables, clicks, "ts", Duration.ofSeconds(5));
        return stream;
    }
}
