package dev.tidewater.spi;

/**
 * Finds the columns of a format that {@linkplain dev.tidewater.Format#evolves() evolves}, on the coordinator. One thread
 * uses it.
 */
public interface Learner {
    /**
     * Takes note of a message. One that is malformed, or past a limit, teaches nothing and is no error here.
     *
     * @throws TransientException if a service that it must ask, such as a schema registry, cannot be reached
     */
    void observe(byte[] bytes, int offset, int length, Envelope envelope);

    /**
     * All that is known now, as short text that is stored in the position and must be readable by later versions. It is
     * the text that this learner began with unless a message taught it something, and it does not depend on the order
     * of the messages. Columns that were known keep their names and places, and their types only widen.
     */
    String learned();
}
