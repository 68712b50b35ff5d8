package dev.tidewater.local.internal;

import java.net.URI;
import java.nio.file.Path;
import java.util.Properties;
import org.gaul.s3proxy.AccessGrant;
import org.gaul.s3proxy.BlobStores;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.blobstore.BlobStore;

/** Runs s3proxy over a store in memory. */
public final class S3Main {
    private static final String HOST = "http://127.0.0.1:";

    private S3Main() {}

    /** Takes the server's directory. */
    public static void main(String[] args) throws Exception {
        Properties properties = new Properties();
        properties.setProperty("jclouds.identity", S3Keys.ROOT_ID);
        properties.setProperty("jclouds.credential", S3Keys.ROOT_SECRET);
        BlobStore store = BlobStores.create("transient", properties);
        S3Proxy server = S3Proxy.builder()
                .blobStore(store)
                .endpoint(URI.create(HOST + 0))
                .awsAuthentication(AuthenticationType.AWS_V2_OR_V4, S3Keys.ROOT_ID, S3Keys.ROOT_SECRET)
                // It does not know the header that carries a session token.
                .ignoreUnknownHeaders(true)
                .build();
        server.setBlobStoreLocator((id, bucket, key) -> S3Keys.secretOf(String.valueOf(id))
                .map(secret -> new AccessGrant(secret, store))
                .orElse(null));
        server.start();
        ServerAddress.publish(Path.of(args[0]), URI.create(HOST + server.getPort()));
    }
}
