package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import java.io.Serializable;

/** What the user said of how to read a table. */
record ReadOptions(Version version, Start start, long afterSnapshot, boolean skipsChanges, boolean emitsChanges)
        implements Serializable {
    static final ReadOptions DEFAULT = new ReadOptions(Version.Branch.MAIN, Start.BOUNDED, 0, false, false);

    enum Start {
        BOUNDED,
        CONTENTS,
        NOW,
        AFTER_SNAPSHOT
    }

    ReadOptions {
        if (start != Start.BOUNDED && !(version instanceof Version.Branch)) {
            throw new PipelineException("A table " + version + " never changes, so it cannot be streamed. To follow a"
                    + " table from a snapshot on, use streamAfter(snapshotId).");
        }
        if (skipsChanges && emitsChanges) {
            throw new PipelineException("changes() reads the snapshots that skipDeletesAndOverwrites() passes over."
                    + " Use one or the other.");
        }
    }

    boolean isStream() {
        return start != Start.BOUNDED;
    }

    ReadOptions at(Version chosen) {
        if (!version.equals(Version.Branch.MAIN)) {
            throw new PipelineException("A table cannot be read both " + version + " and " + chosen);
        }
        return new ReadOptions(chosen, start, afterSnapshot, skipsChanges, emitsChanges);
    }

    ReadOptions streaming(Start from, long snapshotId) {
        return new ReadOptions(version, from, snapshotId, skipsChanges, emitsChanges);
    }

    ReadOptions skippingChanges() {
        return new ReadOptions(version, start, afterSnapshot, true, emitsChanges);
    }

    ReadOptions emittingChanges() {
        return new ReadOptions(version, start, afterSnapshot, skipsChanges, true);
    }

    /** What follows the table's name in the plan. */
    @Override
    public String toString() {
        String stream = switch (start) {
            case BOUNDED -> "";
            case CONTENTS -> ", as a stream";
            case NOW -> ", as a stream from now";
            case AFTER_SNAPSHOT -> ", as a stream after snapshot " + afterSnapshot;
        };
        return (version.equals(Version.Branch.MAIN) ? "" : " " + version)
                + (emitsChanges ? ", its changes" : "")
                + stream
                + (skipsChanges ? ", skipping deletes and overwrites" : "");
    }
}
