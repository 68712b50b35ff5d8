package dev.tidewater.iceberg.internal.catalog;

import dev.tidewater.PipelineException;
import java.lang.reflect.Method;
import java.security.CodeSource;
import org.apache.iceberg.SnapshotUpdate;

/** An engine may bring an Iceberg of its own, ahead of ours on the class path. */
public final class IcebergVersion {
    private IcebergVersion() {}

    /** Refuses an Iceberg that cannot check a position inside a commit attempt. */
    public static void check() {
        check(SnapshotUpdate.class);
    }

    static void check(Class<?> snapshotUpdate) {
        for (Method method : snapshotUpdate.getDeclaredMethods()) {
            if (method.getName().equals("validateWith")) {
                return;
            }
        }
        CodeSource jar = snapshotUpdate.getProtectionDomain().getCodeSource();
        throw new PipelineException("The Iceberg in " + (jar == null ? "the boot class path" : jar.getLocation())
                + " has no SnapshotUpdate.validateWith, which exactly-once commits need. Replace that jar with"
                + " Iceberg 1.11 or later.");
    }
}
