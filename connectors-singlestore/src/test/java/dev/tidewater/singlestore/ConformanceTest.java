package dev.tidewater.singlestore;

import static dev.tidewater.singlestore.Database.STORE;
import static dev.tidewater.singlestore.Database.create;
import static dev.tidewater.singlestore.Database.newName;
import static dev.tidewater.singlestore.Database.passwords;
import static dev.tidewater.singlestore.Database.rowsOf;

import dev.tidewater.Secret;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.spi.TransactionalSink;
import dev.tidewater.testkit.SinkSuite;
import dev.tidewater.testkit.SourceSuite;
import dev.tidewater.testkit.TransactionalSinkSuite;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Nested;

class ConformanceTest {
    private static final AtomicBoolean REFUSING = new AtomicBoolean();

    @Nested
    class Appending extends Tasks {
        @Override
        protected TransactionalSink newSink() {
            return (TransactionalSink) STORE.table(newName());
        }
    }

    @Nested
    class Upserting extends Tasks {
        @Override
        protected TransactionalSink newSink() {
            return (TransactionalSink) STORE.table(newName()).upsert("word");
        }
    }

    @Nested
    class Staging extends SinkSuite<SingleStoreTable> {
        @Override
        protected SingleStoreTable newSink() {
            // It is looked up for each connection, although the URL's own password comes first.
            Secret password = Secret.from(() -> REFUSING.get() ? null : "");
            return STORE.password(password).table(newName()).inOneCommit();
        }

        @Override
        protected boolean exists(SingleStoreTable sink) {
            return STORE.hasTable(nameOf(sink));
        }

        @Override
        protected List<String> read(SingleStoreTable sink) {
            return rowsOf(nameOf(sink));
        }

        @Override
        protected boolean refusesNull() {
            return true;
        }

        /** A writer connects at its first row, and then finds no password. */
        @Override
        protected Runnable breakWriters(SingleStoreTable sink) {
            REFUSING.set(true);
            return () -> REFUSING.set(false);
        }

        @Override
        protected List<String> secrets() {
            return passwords();
        }
    }

    @Nested
    class Reading extends SourceSuite {
        @Override
        protected Source newSource(List<List<String>> splits) {
            List<String> rows = new ArrayList<>();
            for (int split = 0; split < splits.size(); split++) {
                for (int i = 0; i < splits.get(split).size(); i++) {
                    rows.add("'" + splits.get(split).get(i) + "', " + (10_000 * split + 3 * i));
                }
            }
            return STORE.table(create("word VARCHAR(9), id BIGINT PRIMARY KEY", rows.toArray(String[]::new)))
                    .splitBy("id", splits.size());
        }

        @Override
        protected List<String> secrets() {
            return passwords();
        }
    }

    abstract static class Tasks extends TransactionalSinkSuite<TransactionalSink> {
        @Override
        protected boolean exists(TransactionalSink sink) {
            return STORE.hasTable(nameOf(sink));
        }

        @Override
        protected List<String> read(TransactionalSink sink) {
            return rowsOf(nameOf(sink));
        }

        @Override
        protected List<String> secrets() {
            return passwords();
        }
    }

    private static String nameOf(Sink sink) {
        return sink.toString().split(" ")[0];
    }
}
