package dev.tidewater.iceberg.internal.catalog;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.HttpFaults;
import dev.tidewater.spi.TransientException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;

/** Tells the failures of catalogs and stores that may pass from those that will not, and keeps secrets out of both. */
public final class Faults implements Serializable {
    static final int MAX_CAUSES = 20;

    private static final long serialVersionUID = 1L;

    // Iceberg's REST client and the AWS SDK give the status of other replies only in their messages.
    private static final Pattern HTTP_STATUS = Pattern.compile("(?:\\(code: |Status Code: )(\\d{3})");

    // By name, since some belong to libraries that may be absent or relocated.
    private static final Set<String> LASTING_IO_FAULTS = Set.of(
            "AccessControlException",
            "AccessDeniedException",
            "FileAlreadyExistsException",
            "JsonParseException",
            "MismatchedInputException",
            "NotDirectoryException",
            "ParentNotDirectoryException",
            "SSLPeerUnverifiedException",
            "UnsupportedFileSystemException",
            "ValidatorException");
    private static final Set<String> LASTING_FILE_FAULTS =
            Set.of("Not a directory", "Read-only file system", "File name too long", "Operation not permitted");
    private static final Set<String> PASSING_CLIENT_FAULTS = Set.of(
            "ApiCallTimeoutException", "ApiCallAttemptTimeoutException", "TTransportException", "RetryableException");

    // BUSY, LOCKED, IOERR and FULL.
    private static final Set<Integer> PASSING_SQLITE_CODES = Set.of(5, 6, 10, 13);
    // Connection, rolled-back transaction, lack of resources, and shutdown.
    private static final Set<String> PASSING_SQL_STATE_CLASSES = Set.of("08", "40", "53", "57");

    private final Secrets secrets;

    Faults(Secrets secrets) {
        this.secrets = secrets;
    }

    /** Returns the error to throw. One of our own is returned as it is. */
    public PipelineException translate(String action, RuntimeException failure) {
        return translate(action, failure, mayPass(failure));
    }

    /** The same, where the caller knows whether the failure may pass. */
    public PipelineException translate(String action, RuntimeException failure, boolean mayPass) {
        if (failure instanceof PipelineException ours) {
            return ours;
        }
        List<Throwable> chain = chain(failure);
        Throwable root = chain.get(chain.size() - 1);
        String outer = failure.getMessage() == null ? failure.toString() : failure.getMessage();
        // The message of AccessDeniedException and its like is a path, and only their class says what went wrong.
        boolean onlyAPath = root instanceof FileSystemException file && file.getReason() == null;
        boolean complete = !onlyAPath && (root.getMessage() == null || outer.contains(root.getMessage()));
        String message = action + ": " + secrets.hide(complete ? outer : outer + " (" + root + ")");
        Throwable cause = secrets.hide(failure);
        return mayPass ? new TransientException(message, cause) : new PipelineException(message, cause);
    }

    public static boolean isMissingFile(Throwable failure) {
        return chain(failure).stream()
                .anyMatch(cause -> cause instanceof NotFoundException
                        || cause instanceof FileNotFoundException
                        || cause instanceof NoSuchFileException);
    }

    public static boolean mayPass(Throwable failure) {
        if (failure instanceof CommitStateUnknownException || failure instanceof TransientException) {
            return true;
        }
        List<Throwable> chain = chain(failure);
        for (Throwable cause : chain) {
            // The SDK wraps what it is thrown while it asks for keys.
            if (cause instanceof PipelineException) {
                return cause instanceof TransientException;
            }
            if (HttpFaults.isFromS3(cause)) {
                return HttpFaults.s3MayPass(cause);
            }
        }
        return !isMissingFile(failure)
                && chain.stream().noneMatch(Faults::lasts)
                && chain.stream().anyMatch(Faults::passes);
    }

    static List<Throwable> chain(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = failure; cause != null && chain.size() < MAX_CAUSES; cause = cause.getCause()) {
            chain.add(cause);
        }
        return chain;
    }

    private static boolean lasts(Throwable cause) {
        int status = httpStatus(cause);
        return LASTING_IO_FAULTS.contains(cause.getClass().getSimpleName())
                || (cause instanceof FileSystemException file
                        && LASTING_FILE_FAULTS.contains(String.valueOf(file.getReason())))
                // DriverManager gives this the state of a failed connection.
                || (cause instanceof SQLException
                        && String.valueOf(cause.getMessage()).startsWith("No suitable driver"))
                || status == 401
                || status == 403;
    }

    private static boolean passes(Throwable cause) {
        return cause instanceof IOException
                || cause instanceof TimeoutException
                || cause instanceof CommitFailedException
                || cause instanceof ServiceFailureException
                || cause instanceof ServiceUnavailableException
                || (cause instanceof SQLException sql && sqlPasses(sql))
                || PASSING_CLIENT_FAULTS.contains(cause.getClass().getSimpleName())
                || HttpFaults.statusMayPass(httpStatus(cause));
    }

    private static boolean sqlPasses(SQLException failure) {
        if (failure.getClass().getName().startsWith("org.sqlite.")) {
            return PASSING_SQLITE_CODES.contains(failure.getErrorCode() & 0xFF);
        }
        String state = String.valueOf(failure.getSQLState());
        return failure instanceof SQLTransientException
                || failure instanceof SQLRecoverableException
                || PASSING_SQL_STATE_CLASSES.stream().anyMatch(state::startsWith);
    }

    static int httpStatus(Throwable cause) {
        Matcher status = HTTP_STATUS.matcher(String.valueOf(cause.getMessage()));
        return status.find() ? Integer.parseInt(status.group(1)) : 0;
    }
}
