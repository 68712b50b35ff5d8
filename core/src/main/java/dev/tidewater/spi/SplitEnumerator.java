package dev.tidewater.spi;

import java.util.Optional;

/** The coordinator's connection to a source. One thread at a time uses it, and may be interrupted. */
public interface SplitEnumerator extends AutoCloseable {
    /**
     * Lists the splits. It is called at every start and recovery, and between the rounds of an engine that has them.
     *
     * @param stored where the pipeline stands, or empty on its very first start. Only then does the user's choice of
     *     start apply; later, a split without an offset is new and starts at its beginning.
     * @throws dev.tidewater.PipelineException if this is not the source that the position came from, or no longer holds
     *     the records at it. The message says how to go on.
     * @throws TransientException if the source cannot be reached now
     */
    Discovery discover(Optional<SourcePosition> stored);

    /**
     * Lists the splits again, every few seconds while a stream runs. Splits that were listed before are ignored. A source
     * whose splits end overrides this, to go on from its own last answer; once it has left out a split that has a limit,
     * it must not list it again.
     *
     * @param claimed the identity so far, and the claimed offsets of splits that have not been listed since
     */
    default Discovery discoverMore(SourcePosition claimed) {
        return discover(Optional.of(claimed));
    }

    /**
     * Hears of each claim and commit, for a source that shows progress to others. It neither blocks nor throws, and may be
     * called while another thread discovers.
     */
    default void committed(SourcePosition position) {}

    @Override
    void close();
}
