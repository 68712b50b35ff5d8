package dev.tidewater.singlestore;

import dev.tidewater.Pipeline;
import dev.tidewater.Secret;
import dev.tidewater.Source;
import java.util.List;

/** The code that docs/singlestore.md shows. */
final class ManualSnippets {
    private ManualSnippets() {}

    static SingleStore connect() {
        SingleStore store = SingleStore.at("jdbc:singlestore://db.example.com:3306/?sslMode=verify-full")
                .user("loader")
                .password(Secret.fromEnvironment("SINGLESTORE_PASSWORD"));
        return store;
    }

    static void write(SingleStore store, Source clicks, Source changes, Source prices) {
        Pipeline.named("clicks")
                .read(clicks)
                .write(store.table("web.clicks").shardKey("user_id").sortKey("ts"));
        Pipeline.named("orders")
                .read(changes)
                .write(store.table("shop.orders").upsert("id").orderedBy("version"));
        Pipeline.named("prices")
                .read(prices)
                .write(store.table("shop.prices").rowstore().overwrite());
    }

    static List<Source> read(SingleStore store) {
        Source all = store.table("shop.orders");
        Source inParallel = store.table("web.clicks").splitBy("ts", 8);
        Source totals = store.query("SELECT region, SUM(amount) AS total FROM shop.orders GROUP BY region");
        Source changed = store.table("shop.orders").incrementalBy("updated_at").stream();
        return List.of(all, inParallel, totals, changed);
    }
}
