package dev.tidewater.kafka.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.kafka.internal.fetch.ErrorCodes;
import dev.tidewater.spi.TransientException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.common.errors.TransactionAbortedException;

/** What can go wrong with Kafka, in the user's terms, and whether trying again can help. */
final class Faults {
    static final String HOW_TO_RESET =
            " To say where to go on, use PipelinePosition.of(pipeline).resetTo(...) or 'tidewater positions reset'. Or run"
                    + " under a new pipeline name, which begins at the chosen start. Both keep the rows that were written.";

    private Faults() {}

    /** Translates what a client threw. {@code doing} reads on after "while". */
    static PipelineException of(Connection connection, String doing, Throwable fault) {
        if (fault instanceof InterruptException || fault instanceof InterruptedException) {
            Thread.currentThread().interrupt();
            return new PipelineException("Interrupted while " + doing + " from " + connection, fault);
        }
        String what = doing + ": " + reasons(fault) + advice(fault);
        return ErrorCodes.mayPass(fault)
                ? new TransientException(connection + " did not answer while " + what, fault)
                : new PipelineException(connection + " failed while " + what, fault);
    }

    /** Translates what a producer threw. It reports an earlier message's fault as the cause of its own. */
    static PipelineException ofWriting(Connection connection, String doing, Throwable fault) {
        if (isFenced(fault)) {
            return new TransientException(
                    connection + " ended a transaction while " + doing + ", because it timed out or another task took"
                            + " over: " + reasons(fault),
                    fault);
        }
        for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
            if (ErrorCodes.mayPass(cause)
                    || cause instanceof TransactionAbortableException
                    || cause instanceof TransactionAbortedException
                    || cause instanceof OutOfOrderSequenceException) {
                return new TransientException(connection + " failed while " + doing + ": " + reasons(fault), fault);
            }
        }
        return of(connection, doing, fault);
    }

    static boolean isFenced(Throwable fault) {
        for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
            if (cause instanceof ProducerFencedException
                    || cause instanceof InvalidProducerEpochException
                    || cause instanceof InvalidPidMappingException
                    || cause instanceof InvalidTxnStateException) {
                return true;
            }
        }
        return false;
    }

    /** Translates the failure to create a client. */
    static PipelineException ofSetUp(Connection connection, KafkaException fault) {
        String problem = "Cannot connect to " + connection + ": ";
        if (isFromJaasParser(fault)) {
            // The parser quotes the words that it stumbles on, which may be the password. So the cause is left out.
            return new PipelineException(problem + "sasl.jaas.config is missing or malformed. Its form is:"
                    + " <login module> required username=\"...\" password=\"...\";");
        }
        String reasons = reasons(fault) + advice(fault);
        // Kafka reports a failed name lookup as a fault in the configuration, though it is often an outage.
        return reasons.contains("No resolvable bootstrap urls")
                ? new TransientException(problem + reasons, fault)
                : new PipelineException(problem + reasons, fault);
    }

    static PipelineException notTheSameSource(String difference) {
        return new PipelineException(difference + ", so the pipeline's offsets do not apply." + HOW_TO_RESET);
    }

    static PipelineException otherCluster(Connection connection, String expected, String found) {
        return notTheSameSource(
                "The pipeline has been reading cluster " + expected + ", but " + connection + " is cluster " + found);
    }

    static PipelineException recreated(String topic, String expected, String found) {
        return notTheSameSource("Topic '" + topic + "' was deleted and created again (its id was " + expected
                + ", and is " + found + ")");
    }

    static PipelineException pastTheEnd(String split, long offset, long end) {
        return notTheSameSource("The pipeline stands at offset " + offset + " of " + split + ", whose log ends at "
                + end + ": it was truncated or replaced");
    }

    static String gap(String split, long offset, long earliest) {
        return "Kafka deleted offsets " + offset + " to " + (earliest - 1) + " of " + split + " (" + (earliest - offset)
                + " offsets) before they were read";
    }

    static PipelineException lost(String split, long offset, long earliest) {
        return new PipelineException(gap(split, offset, earliest)
                + ". To accept the loss and go on at the earliest offset, add .skipLostOffsets() to the source.");
    }

    private static boolean isFromJaasParser(Throwable fault) {
        for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
            for (StackTraceElement frame : cause.getStackTrace()) {
                if (frame.getClassName().contains("kafka.common.security.Jaas")) {
                    return true;
                }
            }
        }
        return false;
    }

    /** What to do, where Kafka's own words do not say. */
    private static String advice(Throwable fault) {
        String reasons = reasons(fault);
        if (fault instanceof InvalidTopicException) {
            return " A name has letters, digits, '.', '_' and '-'. For several, use topics(...) or topicsMatching(...).";
        }
        if (reasons.contains("Invalid url in") || reasons.contains("Invalid port in")) {
            return ". The address is host:port, or several with commas between.";
        }
        return "";
    }

    private static String reasons(Throwable fault) {
        List<String> reasons = new ArrayList<>();
        for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
            reasons.add(cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage());
        }
        return String.join(": ", reasons);
    }
}
