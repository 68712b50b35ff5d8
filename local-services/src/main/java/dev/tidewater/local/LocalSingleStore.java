package dev.tidewater.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.local.internal.StandInSockets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A stand-in for SingleStore on loopback: MariaDB, which SingleStore's own driver reaches through a socket factory that
 * translates the few things that MariaDB lacks. It ends when this JVM does, even after {@code kill -9}.
 *
 * <p>The URL works in any JVM that has this module on its class path. A compressed load is expanded in that JVM, so
 * time loads without compression.
 */
public final class LocalSingleStore implements AutoCloseable {
    private static final String USER = "tidewater";
    private static final Duration START_LIMIT = Duration.ofMinutes(2);
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(20);
    // The shell becomes the server, and leaves a child that kills it once this JVM's end of the pipe closes.
    private static final String TETHER = "exec 3<&0; (read line <&3; kill -9 $$) & exec \"$@\"";

    private static @Nullable LocalSingleStore shared;

    private final Path directory = Directories.temporary("singlestore");
    private final String password = UUID.randomUUID().toString();
    private final int port = Loopback.freePort();
    private final Process server;

    private LocalSingleStore(String... sizes) throws IOException {
        Path home = MariaDb.home();
        Files.createDirectory(directory.resolve("data"));
        createSystemTables(home);
        Path users = Files.writeString(
                directory.resolve("users.sql"),
                "GRANT ALL ON *.* TO " + USER + " IDENTIFIED BY '" + password + "' WITH GRANT OPTION;\n");
        List<String> command = new ArrayList<>(List.of("sh", "-c", TETHER, "sh"));
        command.addAll(command(
                home,
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=socket",
                "--skip-name-resolve",
                "--skip-ssl",
                "--init-file=" + users,
                "--character-set-server=utf8mb4",
                "--transaction-isolation=READ-COMMITTED"));
        command.addAll(List.of(sizes));
        server = logged(command).start();
    }

    /** Starts a server with no databases, and waits until it answers. */
    public static LocalSingleStore start() {
        return startWith("--innodb-buffer-pool-size=256M");
    }

    /** Starts one with room for a benchmark's rows, so that a load does not wait for pages to be written out. */
    public static LocalSingleStore startForThroughput() {
        return startWith("--innodb-buffer-pool-size=2G", "--innodb-log-file-size=2G");
    }

    private static LocalSingleStore startWith(String... sizes) {
        try {
            LocalSingleStore started = new LocalSingleStore(sizes);
            started.awaitReady();
            return started;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The one server that this JVM's tests share. Do not close it. */
    public static synchronized LocalSingleStore shared() {
        if (shared == null) {
            shared = start();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** A JDBC URL for SingleStore's driver, with a user who may do everything. More options go after an {@code &}. */
    public String url() {
        return "jdbc:singlestore://127.0.0.1:" + port + "/?user=" + USER + "&password=" + password + "&socketFactory="
                + StandInSockets.class.getName();
    }

    /** Does some work, and returns the statements that this JVM sent meanwhile, as SingleStore would have got them. */
    public static List<String> statementsOf(Runnable work) {
        List<String> statements = new CopyOnWriteArrayList<>();
        Consumer<String> listener = statements::add;
        StandInSockets.LISTENERS.add(listener);
        try {
            work.run();
        } finally {
            StandInSockets.LISTENERS.remove(listener);
        }
        return statements;
    }

    /** Kills the server and deletes its data. */
    @Override
    public void close() {
        server.destroyForcibly().onExit().join();
        Directories.delete(directory);
    }

    // MariaDB's install script would also load its help pages and the sys schema, which take most of its time.
    private void createSystemTables(Path home) throws IOException {
        Path script = Files.writeString(
                directory.resolve("system.sql"),
                "CREATE DATABASE mysql;\nUSE mysql;\nSET @auth_root_socket=NULL;\n"
                        + Files.readString(home.resolve(MariaDb.SYSTEM_TABLES)));
        Process bootstrap = logged(command(home, "--bootstrap"))
                .redirectInput(script.toFile())
                .start();
        if (bootstrap.onExit().join().exitValue() != 0) {
            throw new IllegalStateException("MariaDB could not create its system tables:\n" + log());
        }
    }

    private void awaitReady() throws IOException {
        Instant limit = Instant.now().plus(START_LIMIT);
        while (!log().contains("ready for connections")) {
            if (!server.isAlive() || Instant.now().isAfter(limit)) {
                String log = log();
                close();
                throw new IllegalStateException("MariaDB did not start:\n" + log);
            }
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
        }
    }

    // The data need not outlive the machine, so nothing waits for the disk.
    private List<String> command(Path home, String... more) {
        List<String> command = new ArrayList<>(List.of(
                home.resolve(MariaDb.SERVER).toString(),
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + directory.resolve("data"),
                "--lc-messages-dir=" + home,
                "--debug-no-sync",
                "--innodb-doublewrite=0",
                "--innodb-flush-log-at-trx-commit=0",
                "--innodb-undo-tablespaces=0",
                "--innodb-log-file-size=64M"));
        command.addAll(List.of(more));
        return command;
    }

    private ProcessBuilder logged(List<String> command) {
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("server.log").toFile());
    }

    private String log() throws IOException {
        return new String(Files.readAllBytes(directory.resolve("server.log")), UTF_8);
    }
}
