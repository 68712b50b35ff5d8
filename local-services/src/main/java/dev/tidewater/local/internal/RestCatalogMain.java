package dev.tidewater.local.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;

/** Runs Iceberg's own REST server over a JDBC catalog on SQLite. */
public final class RestCatalogMain {
    private RestCatalogMain() {}

    /** Takes the catalog's directory, and a file in which to write the server's URI once it serves requests. */
    public static void main(String[] args) throws Exception {
        Path directory = Path.of(args[0]);
        JdbcCatalog backend = new JdbcCatalog(properties -> new PlainFiles(), null, true);
        backend.initialize(
                "rest",
                Map.of(
                        "uri", "jdbc:sqlite:" + directory.resolve("catalog.db").toUri(),
                        "warehouse", directory.resolve("warehouse").toString(),
                        "clients", "1",
                        "jdbc.strict-mode", "true",
                        "jdbc.schema-version", "V1"));
        ServletContextHandler context = new ServletContextHandler(ServletContextHandler.NO_SESSIONS);
        context.addServlet(new ServletHolder(new RESTCatalogServlet(new RESTCatalogAdapter(backend))), "/*");
        Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        server.setHandler(context);
        server.start();
        Path draft =
                Files.writeString(Path.of(args[1] + ".draft"), server.getURI().toString());
        Files.move(draft, Path.of(args[1]), StandardCopyOption.ATOMIC_MOVE);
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
