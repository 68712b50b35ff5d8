package dev.tidewater.spark.internal;

import dev.tidewater.spi.Workers;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;

/** Runs each piece of work as a task of one Spark job. */
public record SparkWorkers(Cluster cluster) implements Workers {
    @Override
    public int parallelism() {
        return cluster.tasks();
    }

    @Override
    @SuppressWarnings("unchecked") // Each task returns what its work did.
    public <T extends Serializable> List<T> run(List<? extends Work<T>> works, BooleanSupplier cancelled) {
        cluster.requireRunning();
        List<byte[]> packed = works.stream().map(Packed::pack).toList();
        Future<List<byte[]>> results = JavaSparkContext.fromSparkContext(
                        cluster.session().sparkContext())
                .parallelize(packed, packed.size())
                .map(new DoWork())
                .setName(works.get(0).toString())
                .collectAsync();
        return SparkJobs.await(results, cancelled)
                .orElseThrow(() -> new CancellationException("The Spark job was cancelled"))
                .stream()
                .map(result -> (T) Packed.unpack(result, Serializable.class))
                .toList();
    }

    private record DoWork() implements org.apache.spark.api.java.function.Function<byte[], byte[]> {
        @Override
        public byte[] call(byte[] packed) {
            Work<?> work = Packed.unpack(packed, Work.class);
            return Packed.pack(work.run(TaskContext.get()::isInterrupted));
        }
    }
}
