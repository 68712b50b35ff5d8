package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.iceberg.LostPosition;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/**
 * Keeps positions readable through our own expiry. A position's copy is trusted outright where it names the parent of
 * the oldest snapshot that is left. So the change that expires a pipeline's last snapshot also makes the copy name that
 * parent, with the position that the ancestry gave while it could still tell a rollback from expiry.
 */
public final class PositionAnchors {
    private static final Pattern COPY = Pattern.compile("tidewater\\.(?:branch\\..+?\\.)?position\\.(.+)");

    private PositionAnchors() {}

    /** Returns the expired metadata, with the copies that it needs. */
    public static TableMetadata keep(TableSettings table, TableMetadata before, TableMetadata expired, FileIO io) {
        TableMetadata.Builder update = TableMetadata.buildFrom(expired);
        // What to do about a position that is lost already is for that pipeline to say.
        TableSettings strict = table.onLostPosition(LostPosition.FAIL);
        Set<String> pipelines = pipelines(before);
        expired.refs().forEach((branch, ref) -> {
            boolean changed = false;
            for (String pipeline : ref.isBranch() ? pipelines : Set.<String>of()) {
                changed |= new PositionStore(strict, pipeline, branch).anchor(before, expired, io, update);
            }
            if (changed) {
                requireUnmoved(branch, ref, update);
            }
        });
        return update.build();
    }

    /**
     * When the oldest known snapshot was made of any pipeline's present generation. Files that were staged before a
     * generation's claim can no longer be committed.
     */
    public static OptionalLong oldestClaimMillis(TableSettings table, TableMetadata metadata) {
        Set<String> pipelines = pipelines(metadata);
        return metadata.refs().entrySet().stream()
                .filter(ref -> ref.getValue().isBranch())
                .flatMap(ref -> pipelines.stream().map(pipeline -> new PositionStore(table, pipeline, ref.getKey())))
                .flatMapToLong(store -> store.generationBeganMillis(metadata).stream())
                .min();
    }

    private static Set<String> pipelines(TableMetadata metadata) {
        return metadata.properties().keySet().stream()
                .map(COPY::matcher)
                .filter(Matcher::matches)
                .map(copy -> copy.group(1))
                .collect(Collectors.toSet());
    }

    /**
     * A REST catalog applies properties whatever was committed meanwhile, and an old copy must not replace a newer one.
     * It does check a branch that the change sets, so this sets the branch to something else and back.
     */
    private static void requireUnmoved(String branch, SnapshotRef ref, TableMetadata.Builder update) {
        int other = Objects.equals(ref.minSnapshotsToKeep(), 1) ? 2 : 1;
        update.setRef(
                branch, SnapshotRef.builderFrom(ref).minSnapshotsToKeep(other).build());
        update.setRef(branch, ref);
    }
}
