package dev.tidewater.iceberg.internal.maintenance;

/** How much must have piled up before it is worth a commit. */
public enum Effort {
    /** Beside a pipeline, where the next pass is near. */
    ROUTINE(0.3, 8, 32, 0.1),
    /** Someone has asked. */
    ASKED(0.1, 2, 2, 0);

    /** The share of a file's rows that are deleted. */
    final double deletedShare;
    /** The delete files that apply to one data file. */
    final int deleteFiles;
    /** The small manifests of one partition spec. */
    final int manifests;
    /** The share of snapshots that can expire. Finding their files means reading the manifests of all the others. */
    final double expiredShare;

    Effort(double deletedShare, int deleteFiles, int manifests, double expiredShare) {
        this.deletedShare = deletedShare;
        this.deleteFiles = deleteFiles;
        this.manifests = manifests;
        this.expiredShare = expiredShare;
    }
}
