package dev.tidewater.spi;

import java.util.Set;
import org.apache.iceberg.common.DynMethods;

/** Which refusals of a web server or of S3 may pass, and so call for a {@link TransientException}. */
public final class HttpFaults {
    // Each has a status that otherwise means a lasting refusal. A new writer has new keys and begins a new upload.
    private static final Set<String> PASSING_S3_CODES = Set.of(
            "ConditionalRequestConflict",
            "ExpiredToken",
            "IncompleteBody",
            "NoSuchUpload",
            "OperationAborted",
            "RequestTimeout",
            "TokenRefreshRequired");

    private static final int BAD_REQUEST = 400;
    private static final int REQUEST_TIMEOUT = 408;
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int FIRST_SERVER_ERROR = 500;
    private static final int NOT_IMPLEMENTED = 501;

    private HttpFaults() {}

    /** Whether a request that got this status may succeed later. */
    public static boolean statusMayPass(int status) {
        return status == REQUEST_TIMEOUT || status == TOO_MANY_REQUESTS || status >= FIRST_SERVER_ERROR;
    }

    /** Whether this is an answer of S3's, as the AWS SDK throws it. The SDK is the user's to add, so it goes by name. */
    public static boolean isFromS3(Throwable fault) {
        return fault.getClass().getName().startsWith("software.amazon.awssdk.services.s3.model.");
    }

    /** Whether a request that got this {@linkplain #isFromS3 answer} may succeed later. */
    public static boolean s3MayPass(Throwable answer) {
        int status = method(answer, "statusCode").<Integer>invoke();
        Object details = method(answer, "awsErrorDetails").invoke();
        String code = details == null ? null : method(details, "errorCode").invoke();
        // The answer to a HEAD has no body, so there an expired token or a time-out is a 400 without a code.
        return (code == null ? status == BAD_REQUEST : PASSING_S3_CODES.contains(code))
                || method(answer, "isThrottlingException").<Boolean>invoke()
                || (statusMayPass(status) && status != NOT_IMPLEMENTED);
    }

    private static DynMethods.BoundMethod method(Object target, String name) {
        return DynMethods.builder(name).impl(target.getClass()).build(target);
    }
}
