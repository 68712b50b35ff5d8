package dev.tidewater.spark.internal.dataset;

import dev.tidewater.PipelineException;
import dev.tidewater.spark.internal.Packed;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.EngineRows;
import dev.tidewater.spi.engine.TaskResult;
import java.util.List;
import java.util.Map;

/**
 * Commits what a Dataset's tasks wrote. For a stream, the position also names the query and the epoch, which tells a
 * replayed micro-batch from a new one, and either from one of a checkpoint that does not belong to the destination.
 */
final class Deliveries {
    private static final String QUERY = "spark query";
    private static final String EPOCH = "spark epoch";
    private static final String PLAN = "spark plan";

    private final Coordinator coordinator;

    Deliveries(Coordinator coordinator) {
        this.coordinator = coordinator;
    }

    void commitBatch(List<byte[]> messages) {
        EngineRows.deliver(coordinator, results(messages), Map.of());
    }

    /** The plan tells a true replay from another batch of the same number, made by an old copy of the checkpoint. */
    void commitEpoch(String query, long epoch, String plan, List<byte[]> messages) {
        Map<String, String> stored = coordinator.position().source().identity();
        String lastQuery = stored.getOrDefault(QUERY, query);
        long lastEpoch = Long.parseLong(stored.getOrDefault(EPOCH, "-1"));
        List<TaskResult> results = results(messages);
        if (lastQuery.equals(query) && epoch == lastEpoch + 1) {
            EngineRows.deliver(coordinator, results, Map.of(QUERY, query, EPOCH, Long.toString(epoch), PLAN, plan));
            return;
        }
        coordinator.discard(results);
        if (!lastQuery.equals(query) || epoch != lastEpoch || !plan.equals(stored.get(PLAN))) {
            throw new PipelineException(
                    "its checkpoint has a batch " + epoch + " of query " + query + " that is not in "
                            + coordinator.submission().pipeline().sink() + ", which holds "
                            + (lastEpoch < 0 ? "no batch" : "batches up to " + lastEpoch + " of query " + lastQuery)
                            + ". Rows would be lost or written twice. Use the checkpoint that belongs to it, or start afresh"
                            + " with a new pipeline name and a new checkpoint.");
        }
    }

    private static List<TaskResult> results(List<byte[]> messages) {
        return messages.stream()
                .flatMap(message -> List.of(Packed.unpack(message, TaskResult[].class)).stream())
                .toList();
    }
}
