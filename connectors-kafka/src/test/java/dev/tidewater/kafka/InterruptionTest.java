package dev.tidewater.kafka;

import static dev.tidewater.kafka.Reading.discover;
import static dev.tidewater.kafka.Reading.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.text.Text;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Against a server that accepts connections and never answers, with time-outs far longer than the tests'. */
@Timeout(60)
class InterruptionTest {
    private static final String TEN_MINUTES = "600000";

    @Test
    void anInterruptEndsADiscovery() throws Exception {
        try (ServerSocket silent = silentServer()) {
            Source source = sourceAt(silent);

            assertEndsWhenInterrupted(silent, () -> discover(source));
        }
    }

    @Test
    void anInterruptEndsAPollAndTheReaderStillCloses() throws Exception {
        SplitRange range = range(TestTopic.create(1).source(), 0, 5);
        try (ServerSocket silent = silentServer()) {
            Source source = sourceAt(silent);

            assertEndsWhenInterrupted(silent, () -> {
                try (Reading reading = new Reading(source)) {
                    reading.assign(range).poll(Duration.ofMinutes(10));
                }
            });
        }
    }

    private static ServerSocket silentServer() throws IOException {
        return new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
    }

    private static Source sourceAt(ServerSocket server) {
        return Kafka.at("127.0.0.1:" + server.getLocalPort())
                .property("default.api.timeout.ms", TEN_MINUTES)
                .topic("clicks")
                .format(Text.utf8());
    }

    private static void assertEndsWhenInterrupted(ServerSocket server, Runnable call) throws Exception {
        CompletableFuture<Throwable> thrown = new CompletableFuture<>();
        CompletableFuture<Boolean> flagKept = new CompletableFuture<>();
        Thread caller = new Thread(() -> {
            thrown.complete(catchThrowable(call::run));
            flagKept.complete(Thread.currentThread().isInterrupted());
        });
        caller.start();
        try (var connection = server.accept()) {
            assertThat(connection.getInputStream().read()).isNotNegative();
            caller.interrupt();

            assertThat(thrown.get())
                    .isExactlyInstanceOf(PipelineException.class)
                    .hasMessageStartingWith("Interrupted")
                    .hasNoSuppressedExceptions();
            assertThat(flagKept.get()).isTrue();
        }
    }
}
