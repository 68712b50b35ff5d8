package dev.tidewater.kafka.internal.fetch;

import java.util.Set;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.protocol.Errors;

/** What brokers' error codes call for. */
public final class ErrorCodes {
    /** Compare with this first: {@link Errors} loads a class for every error there is. */
    static final short NONE = 0;

    private ErrorCodes() {}

    /** Kafka calls corruption retriable, but the same bytes would come again. */
    public static boolean mayPass(Throwable fault) {
        return fault instanceof RetriableException && !(fault instanceof CorruptRecordException);
    }

    /** Returns the message of an error that may pass, and throws any other. */
    static String requirePassing(short code, String topic, String what) {
        Errors error = Errors.forCode(code);
        if (error == Errors.TOPIC_AUTHORIZATION_FAILED) {
            throw new TopicAuthorizationException(Set.of(topic));
        }
        if (error == Errors.INVALID_TOPIC_EXCEPTION) {
            throw error.exception("'" + topic + "' is not a valid name for a topic.");
        }
        // Kafka's consumer also tries again after an unknown error.
        if (error == Errors.UNKNOWN_SERVER_ERROR || mayPass(error.exception())) {
            return error.message();
        }
        throw new KafkaException("the broker refused to give " + what, error.exception());
    }
}
