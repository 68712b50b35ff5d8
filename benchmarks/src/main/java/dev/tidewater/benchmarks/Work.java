package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.contender.Job;
import dev.tidewater.benchmarks.contender.Steps;
import dev.tidewater.benchmarks.data.Shape;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * All that the programs of a race have in common.
 *
 * @param keys how many an upsert has
 * @param onS3 whether the table is in a REST catalog and on S3, and not local
 */
record Work(
        Job job,
        Shape shape,
        long messages,
        long keys,
        Steps steps,
        Partitioning partitioning,
        boolean onS3,
        String heap) {
    /** JSON from Kafka, unchanged, into an unpartitioned local table. */
    static Work of(Shape shape, long messages) {
        return new Work(Job.KAFKA_TO_ICEBERG, shape, messages, 0, Steps.NONE, Partitioning.NONE, false, "4g");
    }

    Work as(Job other) {
        return new Work(other, shape, messages, keys, steps, partitioning, onS3, heap);
    }

    /** With times that span several days. */
    Work overAWeek() {
        Shape spread = shape.overAWeek((messages + Inputs.PARTS - 1) / Inputs.PARTS);
        return new Work(job, spread, messages, keys, steps, partitioning, onS3, heap);
    }

    Work upserting(double shareOfNewKeys) {
        return new Work(
                Job.UPSERT, shape, messages, Math.round(messages * shareOfNewKeys), steps, partitioning, onS3, heap);
    }

    Work with(Steps other) {
        return new Work(job, shape, messages, keys, other, partitioning, onS3, heap);
    }

    Work into(Partitioning other) {
        return new Work(job, shape, messages, keys, steps, other, onS3, heap);
    }

    Work toS3() {
        return new Work(job, shape, messages, keys, steps, partitioning, true, heap);
    }

    Work inHeap(String size) {
        return new Work(job, shape, messages, keys, steps, partitioning, onS3, size);
    }

    Entry by(Contender contender) {
        return new Entry(this, contender);
    }

    /** Tells it from all other work, in results. */
    @Override
    public String toString() {
        StringJoiner words =
                new StringJoiner(" ").add(job.toString()).add(shape.toString()).add(Long.toString(messages));
        if (keys > 0) {
            words.add("keys-" + keys);
        }
        if (steps != Steps.NONE) {
            words.add(steps.name());
        }
        if (partitioning != Partitioning.NONE) {
            words.add(partitioning.name());
        }
        if (onS3) {
            words.add("rest-s3");
        }
        return words.add(heap).toString().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
