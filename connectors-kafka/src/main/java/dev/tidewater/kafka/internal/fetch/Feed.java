package dev.tidewater.kafka.internal.fetch;

import java.time.Duration;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.NotLeaderOrFollowerException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A range of one partition that is being fetched, and where from. */
public final class Feed {
    static final int NO_EPOCH = -1;

    private static final Logger LOG = LoggerFactory.getLogger(Feed.class);
    /** Longer than an election takes. */
    private static final Duration USUAL_HINDRANCE = Duration.ofSeconds(30);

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

    private boolean isHindered;
    private long hinderedSinceNanos;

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

    /** Notes why it cannot be fetched. Each time that has lasted unusually long, it warns and returns true. */
    boolean hinder(String why) {
        boolean lasts = isHindered && System.nanoTime() - hinderedSinceNanos > USUAL_HINDRANCE.toNanos();
        if (lasts) {
            LOG.warn("Still waiting to read {} from offset {}: {}", partition, offset, why);
        }
        if (lasts || !isHindered) {
            hinderedSinceNanos = System.nanoTime();
        }
        isHindered = true;
        return lasts;
    }

    void served() {
        isHindered = false;
    }

    void follow(Directory.@Nullable Leader leader) {
        if (leader == null) {
            hinder("it has no leader");
            return;
        }
        int epoch = leader.epoch();
        // A broker that lags behind may still name an earlier leader.
        if (epoch != NO_EPOCH && epoch < leaderEpoch) {
            if (hinder("its leader's epoch went back from " + leaderEpoch + " to " + epoch)) {
                throw new NotLeaderOrFollowerException(partition + " has an earlier leader than it had before");
            }
            return;
        }
        mayHaveDiverged |= epoch != leaderEpoch;
        leaderEpoch = epoch;
        broker = leader.address();
        isOnFollower = false;
    }
}
