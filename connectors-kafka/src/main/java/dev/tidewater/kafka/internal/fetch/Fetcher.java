package dev.tidewater.kafka.internal.fetch;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a fetch under way at each broker, so that the next response arrives while the one before is unpacked. It holds at
 * most two responses of each broker. One thread uses it.
 */
public final class Fetcher implements AutoCloseable {
    private static final int RESPONSES_PER_BROKER = 2;
    /** How soon the end of a pause is noticed. */
    private static final long LONGEST_WAIT_MILLIS = 50;
    /** An exchange looks at every feed, and a response may have a small part for each. */
    private static final long KEEP_UP_NANOS = 1_000_000;

    private final ConsumerConfig config;
    private final Directory directory;
    private final Guard guard;
    private final long leadersLastNanos;
    // A broker fills its response in this order, so a feed that was served goes to the back.
    private final Set<Feed> feeds = new LinkedHashSet<>();
    private final Deque<Response> responses = new ArrayDeque<>();
    private long keptUpNanos = System.nanoTime();
    private long lookedUpNanos = System.nanoTime();

    /** Is told what the brokers know of a partition's topic, before it is fetched and after every fault. It throws to refuse it. */
    public interface Guard {
        void check(TopicPartition partition, Cluster cluster);
    }

    private record Response(Address broker, Deque<Fetched> parts, Runnable release) {}

    public Fetcher(ConsumerConfig config, Guard guard) {
        this.config = config;
        this.guard = guard;
        this.leadersLastNanos = TimeUnit.MILLISECONDS.toNanos(config.getLong(ConsumerConfig.METADATA_MAX_AGE_CONFIG));
        this.directory = new Directory(config);
    }

    public void add(Feed feed) {
        feeds.add(feed);
    }

    public void remove(Feed feed) {
        feeds.remove(feed);
    }

    /** Returns the next part of a response, which is lent until the next call, or null if none came in time. */
    public @Nullable Fetched next(Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        Fetched part = take();
        while (part == null) {
            long left = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
            exchange(Math.max(0, Math.min(left, LONGEST_WAIT_MILLIS)));
            part = take();
            if (left <= 0) {
                break;
            }
        }
        return part;
    }

    /** Sends and receives what it can without waiting. The part that was lent stays valid. */
    public void keepUp() {
        if (System.nanoTime() - keptUpNanos > KEEP_UP_NANOS) {
            exchange(0);
            keptUpNanos = System.nanoTime();
        }
    }

    @Override
    public void close() {
        directory.close();
    }

    private @Nullable Fetched take() {
        for (Response oldest = responses.peek(); oldest != null; oldest = responses.peek()) {
            Fetched part = oldest.parts.poll();
            if (part == null) {
                responses.remove().release.run();
            } else if (feeds.contains(part.feed())) {
                return part;
            }
        }
        return null;
    }

    private void exchange(long millis) {
        lookUpLeaders();
        Map<Address, List<Feed>> due = new HashMap<>();
        for (Feed feed : feeds) {
            if (feed.broker != null) {
                List<Feed> ofBroker = due.computeIfAbsent(feed.broker, broker -> new ArrayList<>());
                if (feed.needsFetch()) {
                    ofBroker.add(feed);
                }
            }
        }
        due.forEach((broker, itsFeeds) -> fetch(broker, itsFeeds, due.size()));
        directory.links.poll(millis);
    }

    private void lookUpLeaders() {
        if (System.nanoTime() - lookedUpNanos < leadersLastNanos
                && feeds.stream().noneMatch(feed -> feed.broker == null && feed.needsFetch())) {
            return;
        }
        List<Feed> asked = List.copyOf(feeds);
        directory.ask(asked.stream().map(feed -> feed.partition.topic()).toList(), answer -> {
            lookedUpNanos = System.nanoTime();
            for (Feed feed : asked) {
                if (feeds.contains(feed) && !answer.undecided().contains(feed.partition.topic())) {
                    guard.check(feed.partition, answer.cluster());
                    feed.follow(answer.leaders().get(feed.partition));
                }
                if (feed.broker == null) {
                    directory.distrust();
                }
            }
        });
    }

    private void fetch(Address broker, List<Feed> due, int brokers) {
        if (due.isEmpty()) {
            return;
        }
        Links.Link link = directory.links.to(broker);
        if (!link.connect()) {
            due.forEach(feed -> feed.broker = null);
            directory.distrust();
        } else if (link.canSend() && heldFrom(broker) < RESPONSES_PER_BROKER) {
            FetchExchange exchange = new FetchExchange(due, link, directory);
            link.send(Api.FETCH, exchange.request(config, brokers), exchange.version(), new Links.Reply() {
                @Override
                public void arrived(ApiMessage body, Runnable release) {
                    List<Fetched> parts = exchange.read((FetchResponseData) body);
                    parts.stream().map(Fetched::feed).filter(feeds::remove).forEach(feeds::add);
                    responses.add(new Response(broker, new ArrayDeque<>(parts), release));
                }

                @Override
                public void lost() {
                    exchange.abandon();
                }
            });
        }
    }

    private long heldFrom(Address broker) {
        return responses.stream().filter(held -> held.broker.equals(broker)).count();
    }
}
