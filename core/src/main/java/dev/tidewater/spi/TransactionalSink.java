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
 * already; it need only store a changed identity, and forget the splits that {@link dev.tidewater.Source#compact} has
 * dropped. The expected position then includes the tasks' progress, so it differs from the next in just those ways.
 */
public interface TransactionalSink extends Sink {}
