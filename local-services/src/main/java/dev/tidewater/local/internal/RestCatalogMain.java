package dev.tidewater.local.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Runs Iceberg's own REST server over a JDBC catalog on SQLite. */
public final class RestCatalogMain {
    private RestCatalogMain() {}

    /** Takes the catalog's directory, and then perhaps an S3 endpoint and a bucket for the warehouse. */
    public static void main(String[] args) throws Exception {
        Path directory = Path.of(args[0]);
        boolean onS3 = args.length > 1;
        FileIO files = onS3 ? S3Files.at(args[1]) : new PlainFiles();
        String warehouse =
                onS3 ? "s3://" + args[2] : directory.resolve("warehouse").toString();
        JdbcCatalog backend = new JdbcCatalog(properties -> files, null, true);
        backend.initialize(
                "rest",
                Map.of(
                        "uri", "jdbc:sqlite:" + directory.resolve("catalog.db").toUri(),
                        "warehouse", warehouse,
                        "clients", "1",
                        "jdbc.strict-mode", "true",
                        "jdbc.schema-version", "V1"));
        ServletContextHandler context = new ServletContextHandler(ServletContextHandler.NO_SESSIONS);
        context.addServlet(new ServletHolder(new RESTCatalogServlet(new RESTCatalogAdapter(backend))), "/*");
        Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        server.setHandler(context);
        server.start();
        ServerAddress.publish(directory, server.getURI());
    }

    /** Apart, so that a catalog in a directory loads none of the AWS SDK. */
    private static final class S3Files {
        // Iceberg's own client factory needs the SDK's Glue, KMS and DynamoDB modules.
        static FileIO at(String endpoint) {
            S3Client client = S3Client.builder()
                    .endpointOverride(URI.create(endpoint))
                    .region(Region.of(S3Keys.REGION))
                    .forcePathStyle(true)
                    .credentialsProvider(() -> AwsBasicCredentials.create(S3Keys.ROOT_ID, S3Keys.ROOT_SECRET))
                    .build();
            return new S3FileIO(() -> client, () -> {
                throw new UnsupportedOperationException("The catalog has no asynchronous client");
            });
        }
    }

    /** Iceberg has no FileIO for local files that does without Hadoop. */
    private static final class PlainFiles implements FileIO {
        private static final long serialVersionUID = 1L;

        @Override
        public InputFile newInputFile(String location) {
            return org.apache.iceberg.Files.localInput(location);
        }

        @Override
        public OutputFile newOutputFile(String location) {
            return org.apache.iceberg.Files.localOutput(location);
        }

        @Override
        public void deleteFile(String location) {
            try {
                Files.deleteIfExists(Path.of(location));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
