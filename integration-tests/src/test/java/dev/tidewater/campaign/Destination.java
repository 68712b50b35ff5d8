package dev.tidewater.campaign;

import dev.tidewater.campaign.Target.Trait;
import dev.tidewater.local.FaultyLink;
import dev.tidewater.local.LocalRestCatalog;
import dev.tidewater.local.LocalSingleStore;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Where one pipeline writes, and two ways there.
 *
 * @param faulty for the pipeline, through proxies that no other uses
 * @param direct for the checker and for outside jobs
 * @param link the proxy before S3 or SingleStore, or null
 * @param catalog the proxy before the REST catalog, or null
 */
record Destination(CampaignStream faulty, CampaignStream direct, FaultyLink link, LocalRestCatalog catalog)
        implements AutoCloseable {
    // The clients' own retries would hide most faults from the product, and take seconds.
    private static final Map<String, String> FEW_RETRIES = Map.of(
            "rest.client.max-retries", "1",
            "s3.retry.num-retries", "1",
            "s3.retry.min-wait-ms", "10",
            "s3.retry.max-wait-ms", "50");

    static Destination create(Services services, Target target, String name, Path directory) {
        String broker = services.kafka().bootstrapServers();
        String folder = directory.resolve("output").toString();
        CampaignStream plain = new CampaignStream(target, broker, name, folder, Map.of());
        if (target.has(Trait.S3)) {
            return onS3(services, plain);
        }
        if (target == Target.SINGLESTORE) {
            String url = LocalSingleStore.shared().url();
            int port = URI.create(url.substring("jdbc:".length())).getPort();
            FaultyLink link = FaultyLink.to(port);
            String linked = url.replace(":" + port + "/", ":" + link.port() + "/");
            return new Destination(plain.at(linked, Map.of()), plain.at(url, Map.of()), link, null);
        }
        CampaignStream stream = target == Target.KAFKA ? plain.at(name + "_out", Map.of()) : plain;
        return new Destination(stream, stream, null, null);
    }

    private static Destination onS3(Services services, CampaignStream plain) {
        FaultyLink link = FaultyLink.to(URI.create(services.s3().endpoint()).getPort());
        String endpoint = "http://127.0.0.1:" + link.port();
        Map<String, String> faulty = new HashMap<>(FEW_RETRIES);
        if (plain.target().has(Trait.REST)) {
            LocalRestCatalog catalog = services.catalog().anotherEntrance(endpoint);
            faulty.putAll(catalog.properties());
            CampaignStream direct =
                    plain.at(services.catalog().uri(), services.catalog().properties());
            return new Destination(plain.at(catalog.uri(), faulty), direct, link, catalog);
        }
        String bucket = plain.name().replace('_', '-');
        services.s3().createBucket(bucket);
        faulty.putAll(services.s3().properties());
        faulty.put("s3.endpoint", endpoint);
        String folder = "s3://" + bucket + "/output";
        return new Destination(
                plain.at(folder, faulty), plain.at(folder, services.s3().properties()), link, null);
    }

    @Override
    public void close() {
        if (link != null) {
            link.close();
        }
        if (catalog != null) {
            catalog.close();
        }
    }
}
