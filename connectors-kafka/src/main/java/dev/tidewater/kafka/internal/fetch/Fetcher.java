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
import org.apache.kafka.common.Uuid;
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
    private final Links links;
    private final Leaders leaders;
    // A broker fills its response in this order, so a feed that was served goes to the back.
    private final Set<Feed> feeds = new LinkedHashSet<>();
    private final Deque<Response> responses = new ArrayDeque<>();
    private long keptUpNanos = System.nanoTime();

    /** Is told what the brokers know of a topic, before it is fetched and after every fault. It throws to refuse it. */
    public interface Guard {
        /** Takes a null topic id if there is no such topic, and {@link Uuid#ZERO_UUID} if the brokers give none. */
        void check(@Nullable String clusterId, String topic, @Nullable Uuid topicId);
    }

    private record Response(Address broker, Deque<Fetched> parts, Runnable release) {}

    public Fetcher(ConsumerConfig config, Guard guard) {
        List<Address> bootstrap = Leaders.bootstrap(config);
        this.config = config;
        this.links = new Links(config);
        this.leaders = new Leaders(links, bootstrap, config, guard);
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
        links.close();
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
        leaders.lookUp(feeds);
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
        links.poll(millis);
    }

    private void fetch(Address broker, List<Feed> due, int brokers) {
        if (due.isEmpty()) {
            return;
        }
        Links.Link link = links.to(broker);
        if (!link.connect()) {
            due.forEach(feed -> feed.broker = null);
            leaders.distrust();
        } else if (link.canSend() && heldFrom(broker) < RESPONSES_PER_BROKER) {
            FetchExchange exchange = new FetchExchange(due, link, leaders);
            link.send(exchange.request(config, brokers), exchange.version(), new Links.Reply() {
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
