package dev.tidewater.flink.internal.run;

import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.Workers;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.apache.flink.util.ExceptionUtils;

/** Sends the heavy work beside a run from the JobManager to the run's own subtasks, so that it needs no other slot. */
final class SubtaskWorkers implements Workers {
    private static final long POLL_MILLIS = 100;

    private final BiConsumer<Integer, Message> send;
    private final List<Integer> present = new ArrayList<>();
    private final Map<UUID, Sent> waiting = new ConcurrentHashMap<>();
    private volatile boolean closed;

    private record Sent(int subtask, CompletableFuture<Serializable> result) {}

    SubtaskWorkers(BiConsumer<Integer, Message> send) {
        this.send = send;
    }

    synchronized void joined(int subtask) {
        present.add(subtask);
    }

    synchronized void lost(int subtask) {
        present.removeIf(one -> one == subtask);
        waiting.values().stream()
                .filter(sent -> sent.subtask() == subtask)
                .forEach(sent -> sent.result()
                        .completeExceptionally(new TransientException("Flink restarted subtask " + subtask, null)));
    }

    void heard(Message.WorkEnded ended) {
        Sent sent = waiting.get(ended.id());
        if (sent != null && ended.fault() != null) {
            sent.result().completeExceptionally(ended.fault());
        } else if (sent != null) {
            sent.result().complete(ended.result());
        }
    }

    void close() {
        closed = true;
    }

    @Override
    public <T extends Serializable> List<T> run(List<? extends Work<T>> works, BooleanSupplier cancelled) {
        return works.stream().map(work -> run(work, cancelled)).toList();
    }

    @SuppressWarnings("unchecked") // The subtask answers with what the work returned.
    private <T extends Serializable> T run(Work<T> work, BooleanSupplier cancelled) {
        UUID id = UUID.randomUUID();
        Sent sent = send(id, work);
        try {
            while (!closed && !cancelled.getAsBoolean()) {
                try {
                    return (T) sent.result().get(POLL_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException stillRunning) {
                    // Time to see whether it is still wanted.
                }
            }
        } catch (ExecutionException e) {
            ExceptionUtils.rethrow(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            waiting.remove(id);
        }
        if (!closed) {
            send.accept(sent.subtask(), new Message.CancelWork(id));
        }
        throw new CancellationException(work + " was cancelled");
    }

    private synchronized Sent send(UUID id, Work<?> work) {
        if (present.isEmpty() || closed) {
            throw new TransientException("No subtask of the Flink job is running", null);
        }
        Sent sent =
                new Sent(present.get(ThreadLocalRandom.current().nextInt(present.size())), new CompletableFuture<>());
        waiting.put(id, sent);
        send.accept(sent.subtask(), new Message.DoWork(id, work));
        return sent;
    }
}
