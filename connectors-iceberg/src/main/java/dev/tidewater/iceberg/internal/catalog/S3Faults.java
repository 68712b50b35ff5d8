package dev.tidewater.iceberg.internal.catalog;

import java.util.Set;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** Reads S3's error codes. It needs the AWS SDK, which is there whenever one of its exceptions is. */
final class S3Faults {
    // Each has a status that otherwise means a lasting refusal. A new writer has new keys and begins a new upload.
    private static final Set<String> PASSING_CODES = Set.of(
            "ConditionalRequestConflict",
            "ExpiredToken",
            "IncompleteBody",
            "NoSuchUpload",
            "OperationAborted",
            "RequestTimeout",
            "TokenRefreshRequired");

    private static final int NOT_IMPLEMENTED = 501;

    private S3Faults() {}

    static boolean mayPass(Throwable s3Exception) {
        AwsServiceException failure = (AwsServiceException) s3Exception;
        String code = failure.awsErrorDetails() == null
                ? ""
                : String.valueOf(failure.awsErrorDetails().errorCode());
        return PASSING_CODES.contains(code)
                || failure.isThrottlingException()
                || (Faults.statusPasses(failure.statusCode()) && failure.statusCode() != NOT_IMPLEMENTED);
    }
}
