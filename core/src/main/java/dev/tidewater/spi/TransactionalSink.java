package dev.tidewater.spi;

import dev.tidewater.Sink;

/**
 * A sink in which each task commits for its own splits, through a {@link TransactionalWriter}. A split is read by one
 * task at a time, so its rows arrive in order.
 *
 * <p>Its {@link SinkCommitter#commit} never has staged output. With a higher generation it is the claim: on return no
 * older task can commit, and {@link SinkCommitter#position()} has the final offsets, which may be past those of the
 * position that was passed in. If the older tasks have meanwhile added a split or changed the identity, the claim is
 * refused, since it was planned without them. With the same generation it follows the tasks' own commits, which may be further on
 * already; it stores just the entries in which the next position differs from the expected one, which includes the
 * tasks' progress. Those are a changed identity, the splits that {@link dev.tidewater.Source#compact} has dropped, and
 * the offsets that an operator resets after a claim of its own.
 */
public interface TransactionalSink extends Sink {}
