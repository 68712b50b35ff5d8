package dev.tidewater.iceberg.internal.catalog;

import dev.tidewater.PipelineException;
import java.util.Set;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** The AWS SDK, which only those who use S3 add to their class path. This class does not refer to it. */
public final class AwsSdk {
    static final String S3_FILE_IO = "org.apache.iceberg.aws.s3.S3FileIO";
    static final String RESOLVING_FILE_IO = "org.apache.iceberg.io.ResolvingFileIO";

    private AwsSdk() {}

    /** Whether the table's files are reached through Iceberg's S3FileIO. */
    static boolean serves(Table table) {
        return table.location().matches("s3[an]?://.*")
                && Set.of(S3_FILE_IO, RESOLVING_FILE_IO)
                        .contains(table.io().getClass().getName());
    }

    /** Refuses a table on S3 if the SDK is missing. */
    public static void requireFor(Table table) {
        if (serves(table)) {
            require("The table at " + table.location());
        }
    }

    static void require(String subject) {
        try {
            Class.forName("software.amazon.awssdk.services.s3.S3Client", false, CatalogUtil.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw missing(subject, null);
        }
    }

    static boolean isMissedBy(Throwable failure) {
        return Faults.chain(failure).stream()
                .anyMatch(cause -> cause instanceof ClassNotFoundException
                        && String.valueOf(cause.getMessage()).startsWith("software.amazon.awssdk."));
    }

    static PipelineException missing(String subject, @Nullable Throwable cause) {
        return new PipelineException(
                subject + " needs the AWS SDK. Add org.apache.iceberg:iceberg-aws-bundle, whose version is in"
                        + " Tidewater's BOM, to the class path that holds Iceberg.",
                cause);
    }
}
