package dev.tidewater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.cli.internal.commands.Commands;
import dev.tidewater.cli.internal.commands.Shell;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One command, run in this JVM on a thread of its own. */
final class Call {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final CompletableFuture<Runnable> handler = new CompletableFuture<>();
    private final CompletableFuture<Integer> code;

    private Call(boolean onTerminal, Object... args) {
        Shell shell = new Shell(
                new PrintStream(out, true, StandardCharsets.UTF_8),
                new PrintStream(err, true, StandardCharsets.UTF_8),
                Map.of(),
                onTerminal,
                action -> {
                    handler.complete(action);
                    return () -> {};
                },
                null);
        String[] words = Arrays.stream(args).map(String::valueOf).toArray(String[]::new);
        code = CompletableFuture.supplyAsync(() -> Commands.execute(shell, words), task -> new Thread(task).start());
    }

    static Call of(Object... args) {
        return new Call(false, args);
    }

    static Call onTerminal(Object... args) {
        return new Call(true, args);
    }

    Call exits(int expected) {
        assertThat(code.orTimeout(2, TimeUnit.MINUTES).join())
                .as("%s%s", out(), err())
                .isEqualTo(expected);
        assertThat(err()).doesNotContain("\tat ");
        return this;
    }

    Call signal() {
        handler.orTimeout(1, TimeUnit.MINUTES).join().run();
        return this;
    }

    String out() {
        return out.toString(StandardCharsets.UTF_8);
    }

    String err() {
        return err.toString(StandardCharsets.UTF_8);
    }
}
