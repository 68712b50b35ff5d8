package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import java.io.Serializable;

/** What the user said of how to read a table. */
record ReadOptions(Version version, Start start, long afterSnapshot, boolean skipsChanges) implements Serializable {
    static final ReadOptions DEFAULT = new ReadOptions(Version.Branch.MAIN, Start.BOUNDED, 0, false);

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
    }

    boolean isStream() {
        return start != Start.BOUNDED;
    }

    ReadOptions at(Version chosen) {
        if (!version.equals(Version.Branch.MAIN)) {
            throw new PipelineException("A table cannot be read both " + version + " and " + chosen);
        }
        return new ReadOptions(chosen, start, afterSnapshot, skipsChanges);
    }

    ReadOptions streaming(Start from, long snapshotId) {
        return new ReadOptions(version, from, snapshotId, skipsChanges);
    }

    ReadOptions skippingChanges() {
        return new ReadOptions(version, start, afterSnapshot, true);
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
                + stream
                + (skipsChanges ? ", skipping deletes and overwrites" : "");
    }
}
