package dev.tidewater.kafka.internal;

import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Learner;
import java.nio.ByteBuffer;

/**
 * One format, learning from the keys or the values of one lane.
 *
 * @param entry where the position's identity keeps what it has learned
 * @param before what that entry holds
 */
record Lesson(String entry, String before, Learner learner, boolean ofKeys) {
    void observe(Envelope message) {
        ByteBuffer bytes = ofKeys ? message.key() : message.value();
        if (bytes != null) {
            learner.observe(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining(), message);
        }
    }

    boolean hasLearned() {
        return !learner.learned().equals(before);
    }
}
