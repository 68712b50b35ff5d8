package dev.tidewater.flink.internal.job;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.Workers;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.operators.collect.CollectResultIterator;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.Collector;

/** Runs pieces of work as the subtasks of a Flink job of their own. */
public record JobWorkers(StreamExecutionEnvironment users) implements Workers {
    // Flink collects no record above 2 MB.
    private static final int PART_BYTES = 1 << 20;

    @Override
    public int parallelism() {
        return Math.max(1, users.getParallelism());
    }

    @Override
    @SuppressWarnings("unchecked") // Each subtask emits what its work returned.
    public <T extends Serializable> List<T> run(List<? extends Work<T>> works, BooleanSupplier cancelled) {
        Configuration settings = new JobBuilder(users, users.getConfiguration()).settings();
        // It needs no checkpoint, and in this mode gets by with however many slots are free.
        settings.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH);
        Collecting own = new Collecting(settings);
        CloseableIterator<byte[]> parts = own.fromSequence(0, works.size() - 1)
                .setParallelism(works.size())
                .flatMap(new DoWork(works.stream().map(Bytes::of).toList()), Bytes.TYPE)
                .setParallelism(works.size())
                .collectAsync();
        StreamGraph graph = own.getStreamGraph();
        graph.setJobName(works.get(0).toString());
        Map<Integer, ByteArrayOutputStream> results = new HashMap<>();
        try {
            JobClient job = users.executeAsync(graph);
            own.collectors.forEach(collector -> collector.setJobClient(job));
            try (parts) {
                while (!cancelled.getAsBoolean() && parts.hasNext()) {
                    byte[] part = parts.next();
                    results.computeIfAbsent(ByteBuffer.wrap(part).getInt(), unused -> new ByteArrayOutputStream())
                            .write(part, Integer.BYTES, part.length - Integer.BYTES);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PipelineException("Interrupted while waiting for the Flink job '" + works.get(0) + "'", e);
        } catch (Exception e) {
            throw new PipelineException("The Flink job '" + works.get(0) + "' failed: " + RunFailure.rootOf(e), e);
        }
        if (cancelled.getAsBoolean() || results.size() < works.size()) {
            throw new CancellationException("The Flink job '" + works.get(0) + "' was cancelled");
        }
        return results.values().stream()
                .map(bytes -> (T) Bytes.read(bytes.toByteArray(), Serializable.class))
                .toList();
    }

    /** Another environment submits its job, so it hands over the iterators that would be given the job's client. */
    private static final class Collecting extends StreamExecutionEnvironment {
        final List<CollectResultIterator<?>> collectors = new ArrayList<>();

        Collecting(Configuration settings) {
            super(settings, Bytes.userCode());
        }

        @Override
        public void registerCollectIterator(CollectResultIterator<?> iterator) {
            collectors.add(iterator);
        }
    }

    /** Emits a result in parts, each after the number of its work. */
    private static final class DoWork implements FlatMapFunction<Long, byte[]> {
        private static final long serialVersionUID = 1L;

        private final byte[][] works;

        DoWork(List<byte[]> works) {
            this.works = works.toArray(byte[][]::new);
        }

        @Override
        public void flatMap(Long number, Collector<byte[]> parts) {
            Work<?> work = Bytes.read(works[number.intValue()], Work.class);
            byte[] result = Bytes.of(work.run(Thread.currentThread()::isInterrupted));
            for (int from = 0; from < result.length; from += PART_BYTES) {
                int length = Math.min(PART_BYTES, result.length - from);
                parts.collect(ByteBuffer.allocate(Integer.BYTES + length)
                        .putInt(number.intValue())
                        .put(result, from, length)
                        .array());
            }
        }
    }
}
