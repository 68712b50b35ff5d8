package dev.tidewater.internal.transform;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Stage;
import dev.tidewater.spi.TransientException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Decides what it means that a user's function threw. */
final class UserFaults {
    private static final int MAX_CAUSES = 20;
    private static final List<Class<?>> PASSING = List.of(
            TransientException.class,
            SocketException.class,
            InterruptedIOException.class,
            UnknownHostException.class,
            HttpTimeoutException.class,
            TimeoutException.class,
            SQLTransientException.class,
            SQLRecoverableException.class);

    // Not retried: parsers throw IOException too, and a stream would try the same record for ever.
    private static final List<Class<?>> LASTING =
            List.of(IOException.class, SQLException.class, InterruptedException.class);

    private UserFaults() {}

    /** Work on one row that calls a user's code. */
    @FunctionalInterface
    interface RowWork {
        void run(int row) throws Exception;
    }

    /** A stage that calls a user's code once for each row, also when some are bad. */
    interface RowStage extends Stage {
        Batch applyRejecting(Batch input, Consumer<BadRecordException> rejects);

        @Override
        default Batch apply(Batch input) {
            return applyRejecting(input, error -> {
                throw error;
            });
        }

        @Override
        default Batch apply(Batch input, Consumer<Batch> earlier, Consumer<BadRecordException> rejects) {
            return applyRejecting(input, rejects);
        }
    }

    /** After a bad record has been reported, its other rows are passed over. */
    static void forEachRow(String step, Batch input, Consumer<BadRecordException> rejects, RowWork work) {
        LongColumn offsets = input.offsets();
        int bad = -1;
        for (int row = 0; row < input.size(); row++) {
            try {
                if (bad < 0 || offsets.get(row) != offsets.get(bad)) {
                    work.run(row);
                }
            } catch (Exception | AssertionError | StackOverflowError e) {
                PipelineException fault = of(step, e, input, row);
                if (!(fault instanceof BadRecordException error)) {
                    throw fault;
                }
                rejects.accept(error);
                bad = row;
            }
        }
    }

    private static PipelineException of(String step, Throwable thrown, Batch input, int row) {
        long offset = input.offsets().get(row);
        if (thrown instanceof BadRecordException refused) {
            return new BadRecordException("in " + step + ", " + refused.reason(), refused.getCause())
                    .at(input.split(), offset);
        }
        if (thrown instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        String reason = "the function of " + step + " threw " + thrown;
        String placed = "at " + input.split() + ", offset " + offset + ", " + reason;
        if (isCausedBy(thrown, PASSING)) {
            return new TransientException(placed, thrown);
        }
        // Such as a misspelt column, which is no fault of this record.
        if (thrown instanceof PipelineException) {
            return new PipelineException(
                    "at " + input.split() + ", offset " + offset + ", in " + step + ", " + thrown.getMessage(), thrown);
        }
        return isCausedBy(thrown, LASTING)
                ? new PipelineException(placed, thrown)
                : new BadRecordException(reason, thrown).at(input.split(), offset);
    }

    private static boolean isCausedBy(Throwable thrown, List<Class<?>> kinds) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .anyMatch(cause -> kinds.stream().anyMatch(kind -> kind.isInstance(cause)));
    }
}
