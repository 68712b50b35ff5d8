package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.Position;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;

/** The table properties that copy a pipeline's last position on one branch, and say which snapshot stored it. */
record PositionCopy(TableSettings table, String pipeline, String branch) {
    private static final String MAIN_PREFIX = "tidewater.";
    private static final String BRANCH_PREFIX = "tidewater.branch.";
    private static final String POSITION = "position";
    private static final String SNAPSHOT = "snapshot-id";
    private static final String SEQUENCE = "sequence-number";
    private static final String LAST_WRITE = "last-write";
    private static final List<String> PARTS = List.of(POSITION, SNAPSHOT, SEQUENCE, LAST_WRITE);

    PositionCopy on(String otherBranch) {
        return new PositionCopy(table, pipeline, otherBranch);
    }

    /** The pipeline's copies, for every branch that it has ever written to. */
    List<PositionCopy> onAnyBranch(TableMetadata metadata) {
        String suffix = "." + POSITION + "." + pipeline;
        return metadata.properties().keySet().stream()
                .filter(key -> key.endsWith(suffix))
                .map(key -> key.substring(0, key.length() - suffix.length()))
                .map(prefix -> on(
                        prefix.startsWith(BRANCH_PREFIX)
                                ? prefix.substring(BRANCH_PREFIX.length())
                                : SnapshotRef.MAIN_BRANCH))
                .distinct()
                .filter(copy -> copy.isIn(metadata))
                .toList();
    }

    Map<String, String> properties(String position, long snapshotId, long sequenceNumber, long lastWrite) {
        return Map.of(
                key(POSITION), position,
                key(SNAPSHOT), Long.toString(snapshotId),
                key(SEQUENCE), Long.toString(sequenceNumber),
                key(LAST_WRITE), Long.toString(lastWrite));
    }

    /** Makes this copy the same as another, or absent as that is. */
    void takeFrom(PositionCopy other, TableMetadata metadata, TableMetadata.Builder update) {
        if (other.isIn(metadata)) {
            update.setProperties(PARTS.stream()
                    .collect(Collectors.toMap(this::key, part -> metadata.property(other.key(part), ""))));
        } else if (isIn(metadata)) {
            update.removeProperties(Set.copyOf(PARTS.stream().map(this::key).toList()));
        }
    }

    boolean isIn(TableMetadata metadata) {
        return metadata.properties().containsKey(key(POSITION));
    }

    PositionStore.Stored stored(TableMetadata metadata) {
        return new PositionStore.Stored(Position.fromJson(metadata.property(key(POSITION), "")), snapshotId(metadata));
    }

    long snapshotId(TableMetadata metadata) {
        return number(metadata, SNAPSHOT);
    }

    long sequenceNumber(TableMetadata metadata) {
        return number(metadata, SEQUENCE);
    }

    /** The sequence number from which on no commit of the pipeline has changed a row; zero if none ever has. */
    long lastWrite(TableMetadata metadata) {
        return number(metadata, LAST_WRITE);
    }

    /** The last write that lies behind a position, given the sequence number of a snapshot that has it. */
    long lastWriteBehind(Position position, long sequenceNumber, TableMetadata metadata) {
        boolean isCopied =
                isIn(metadata) && stored(metadata).position().commitId().equals(position.commitId());
        return isCopied ? lastWrite(metadata) : sequenceNumber;
    }

    private String key(String part) {
        String prefix = branch.equals(SnapshotRef.MAIN_BRANCH) ? MAIN_PREFIX : BRANCH_PREFIX + branch + ".";
        return prefix + part + "." + pipeline;
    }

    private long number(TableMetadata metadata, String part) {
        try {
            return Long.parseLong(metadata.property(key(part), ""));
        } catch (NumberFormatException e) {
            throw new PipelineException(
                    "The property " + key(part) + " of table " + table + " is missing or damaged", e);
        }
    }
}
