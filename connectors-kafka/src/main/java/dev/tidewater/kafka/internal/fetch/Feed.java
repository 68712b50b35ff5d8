package dev.tidewater.kafka.internal.fetch;

import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** A range of one partition that is being fetched, and where from. */
public final class Feed {
    static final int NO_EPOCH = -1;

    final TopicPartition partition;
    /** Fetching by id makes sure that no message comes from a topic that was created again. */
    final Uuid topicId;

    private final long end;

    /** Where the next fetch begins, which is ahead of what has been unpacked. */
    long offset;
    /** The broker to ask, or null if that must be looked up. */
    @Nullable
    Address broker;

    boolean isOnFollower;
    int leaderEpoch = NO_EPOCH;
    /** The leader epoch of the batch before {@link #offset}. */
    int fetchedEpoch = NO_EPOCH;
    /** Whether the leader has changed, and may lack what was fetched from the one before. */
    boolean mayHaveDiverged;

    /** A request is under way, or the reader has yet to deal with an offset that is out of range. */
    boolean isWaiting;

    /** Takes {@link Uuid#ZERO_UUID} for a topic whose brokers give no id. */
    public Feed(TopicPartition partition, Uuid topicId, long from, long end) {
        this.partition = partition;
        this.topicId = topicId;
        this.offset = from;
        this.end = end;
    }

    public TopicPartition partition() {
        return partition;
    }

    /** Goes on after {@link Fetched.Outcome#OUT_OF_RANGE}. */
    public void resumeAt(long next) {
        offset = next;
        fetchedEpoch = NO_EPOCH;
        broker = null;
        isWaiting = false;
    }

    boolean needsFetch() {
        return !isWaiting && offset < end;
    }

    void follow(Address leader, int epoch) {
        // A broker that lags behind may still name an earlier leader.
        if (epoch != NO_EPOCH && epoch < leaderEpoch) {
            return;
        }
        mayHaveDiverged |= epoch != leaderEpoch;
        leaderEpoch = epoch;
        broker = leader;
        isOnFollower = false;
    }
}
