package dev.tidewater.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class JavaProcessTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    Path directory;

    @Test
    void passesFlagsAndArgumentsAndKeepsTheOutput() {
        try (JavaProcess echo =
                start(JavaProcess.of(Echo.class).flags("-Dword=tide").arguments("a b", "$c"))) {
            echo.awaitSuccess(PATIENCE);
            assertThat(echo.log()).contains("tide [a b, $c]");
        }
    }

    @Test
    void quotesTheLogOfAProcessThatFails() {
        try (JavaProcess missing = start(JavaProcess.of("no.such.Main", directory.toString()))) {
            assertThatThrownBy(() -> missing.awaitUntil(() -> false, PATIENCE))
                    .hasMessageContainingAll("ended early", "ClassNotFoundException");
            assertThatThrownBy(() -> missing.awaitSuccess(PATIENCE)).hasMessageContaining("exit code 1");
        }
    }

    @Test
    void aPausedProcessDoesNothingUntilResumed() throws InterruptedException {
        try (JavaProcess ticker =
                start(JavaProcess.of(Ticker.class).arguments(lockFile().toString()))) {
            ticker.awaitUntil(() -> ticker.log().contains("tick"), PATIENCE);
            ticker.pause();
            Thread.sleep(300);
            String frozen = ticker.log();
            Thread.sleep(300);
            assertThat(ticker.log()).isEqualTo(frozen);

            ticker.resume();
            ticker.awaitUntil(() -> ticker.log().length() > frozen.length(), PATIENCE);
            ticker.kill();
            assertThat(ticker.await(PATIENCE)).isEqualTo(128 + 9);
        }
    }

    @Test
    void aProcessEndsWhenItsParentIsKilled() throws IOException {
        JavaProcess.Command command = JavaProcess.of(Parent.class)
                .arguments(lockFile().toString(), directory.resolve("child.log").toString());
        try (JavaProcess parent = start(command)) {
            parent.awaitUntil(() -> parent.log().contains("child runs"), PATIENCE);
            try (FileChannel lock = FileChannel.open(lockFile(), StandardOpenOption.WRITE)) {
                assertThat(lock.tryLock()).isNull();
                parent.kill();
                assertThat(lock.lock().isValid()).isTrue();
            }
        }
    }

    private Path lockFile() {
        return directory.resolve("lock");
    }

    private JavaProcess start(JavaProcess.Command command) {
        return command.flags(JavaProcess.QUICK_START).start(directory.resolve("process.log"));
    }

    static final class Echo {
        public static void main(String[] args) {
            System.out.println(System.getProperty("word") + " " + List.of(args));
        }
    }

    /** Holds a file lock for as long as it lives. */
    static final class Ticker {
        public static void main(String[] args) throws Exception {
            try (FileChannel file =
                    FileChannel.open(Path.of(args[0]), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                file.lock();
                while (true) {
                    System.out.println("tick");
                    Thread.sleep(10);
                }
            }
        }
    }

    static final class Parent {
        public static void main(String[] args) {
            JavaProcess child = JavaProcess.of(Ticker.class).arguments(args[0]).start(Path.of(args[1]));
            child.awaitUntil(() -> child.log().contains("tick"), PATIENCE);
            System.out.println("child runs");
            child.await(PATIENCE);
        }
    }
}
