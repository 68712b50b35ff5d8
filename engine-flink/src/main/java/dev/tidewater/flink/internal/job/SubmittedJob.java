package dev.tidewater.flink.internal.job;

import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;

/** A job that Flink has taken. */
public record SubmittedJob(JobClient client, String pipeline, JobKind kind, Configuration settings) {
    /** Begins to watch the job. */
    public Job attach(Pipeline watched) {
        FlinkJob job = new FlinkJob(this, watched);
        if (kind == JobKind.STREAM) {
            job.awaitClaim();
        }
        return job;
    }

    @Override
    public String toString() {
        return "Flink job " + client.getJobID();
    }
}
