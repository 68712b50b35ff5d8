package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThatCode;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.spi.Workers;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.util.SerializationUtil;

/** An engine for maintenance, which lets a test act between a rewrite and its commit. It serializes as a cluster does. */
final class Meanwhile implements Engine, Workers {
    private final Deque<Action> actions;

    interface Action {
        void run() throws Exception;
    }

    /** One action after each of the first rewrites. */
    Meanwhile(Action... actions) {
        this.actions = new ArrayDeque<>(List.of(actions));
    }

    @Override
    public <T extends Serializable> List<T> run(List<? extends Work<T>> works, BooleanSupplier cancelled) {
        List<T> results =
                works.stream().map(work -> copy(copy(work).run(cancelled))).toList();
        if (!actions.isEmpty()) {
            assertThatCode(actions.remove()::run).doesNotThrowAnyException();
        }
        return results;
    }

    @Override
    public Workers workers() {
        return this;
    }

    @Override
    public Job startOnce(Pipeline pipeline) {
        return EmbeddedEngine.create().startOnce(pipeline);
    }

    @Override
    public Job start(Pipeline pipeline) {
        return EmbeddedEngine.create().start(pipeline);
    }

    private static <T> T copy(T value) {
        return SerializationUtil.deserializeFromBytes(SerializationUtil.serializeToBytes(value));
    }
}
