package dev.tidewater.flink.internal.run;

import dev.tidewater.flink.internal.job.RunFailure;
import dev.tidewater.flink.internal.job.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A subtask's end of {@link SubtaskWorkers}. Each piece of work has a thread, so the subtask's task reads on. */
final class SideWork implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final String pipeline;
    private final Consumer<Message> run;
    private final Set<UUID> wanted = ConcurrentHashMap.newKeySet();
    private final List<Thread> threads = new ArrayList<>();

    SideWork(String pipeline, Consumer<Message> run) {
        this.pipeline = pipeline;
        this.run = run;
    }

    void begin(Message.DoWork order) {
        threads.removeIf(thread -> !thread.isAlive());
        wanted.add(order.id());
        Thread thread = Threads.create(pipeline, "side-work", () -> {
            Message.WorkEnded ended = work(order);
            if (wanted.remove(order.id())) {
                run.accept(ended);
            }
        });
        threads.add(thread);
        thread.start();
    }

    void cancel(UUID id) {
        wanted.remove(id);
    }

    @Override
    public void close() {
        wanted.clear();
        threads.forEach(thread -> Threads.end(thread, PATIENCE));
    }

    private Message.WorkEnded work(Message.DoWork order) {
        try {
            return new Message.WorkEnded(order.id(), order.work().run(() -> !wanted.contains(order.id())), null);
        } catch (RuntimeException | Error e) {
            return new Message.WorkEnded(order.id(), null, RunFailure.portable(e));
        }
    }
}
