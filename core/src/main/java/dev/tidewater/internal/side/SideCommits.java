package dev.tidewater.internal.side;

import dev.tidewater.internal.engine.Retries;
import dev.tidewater.spi.Background;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The coordinator's connections to side tables. It keeps those of the last commit, and no others. */
public final class SideCommits implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SideCommits.class);

    private final String pipeline;
    private final Retries retries;
    private final Background background;
    private final Function<SideStaged, Side> sides;
    private final Map<Optional<String>, SideTable> open = new HashMap<>();

    public SideCommits(String pipeline, Retries retries, Background background, Function<SideStaged, Side> sides) {
        this.pipeline = pipeline;
        this.retries = retries;
        this.background = background;
        this.sides = sides;
    }

    /**
     * Commits each table's output, one table after another.
     *
     * @param anchor as it is stored, with every split of the output
     * @param isCurrent reads whether it still is
     * @return false if the run must claim again. Output that was never tried has then been discarded.
     */
    public boolean commit(Anchor anchor, List<SideStaged> output, BooleanSupplier isCurrent) {
        Map<Optional<String>, List<SideStaged>> byTable = byTable(output);
        for (Optional<String> table : List.copyOf(open.keySet())) {
            if (!byTable.containsKey(table)) {
                Objects.requireNonNull(open.remove(table)).close();
            }
        }
        Map<String, Long> stored = anchor.position().source().offsets();
        // A split that the anchor lacks has been finished and forgotten.
        SideTable.Floors floors = (split, generation) -> stored.getOrDefault(split, Long.MAX_VALUE);
        Deque<List<SideStaged>> left = new ArrayDeque<>(byTable.values());
        while (!left.isEmpty()) {
            List<SideStaged> next = left.remove();
            if (!retries.call(() -> tableOf(next).commit(anchor, next, floors, isCurrent))) {
                left.forEach(this::discard);
                return false;
            }
        }
        return true;
    }

    /** Whether the last commit found one of the tables altered. */
    public boolean areWritersOutdated() {
        return open.values().stream().anyMatch(SideTable::areWritersOutdated);
    }

    /** Deletes, as far as it can, output that will never be committed. */
    public void discard(List<SideStaged> output) {
        for (List<SideStaged> ofTable : byTable(output).values()) {
            try {
                tableOf(ofTable).discard(ofTable);
            } catch (RuntimeException e) {
                LOG.warn("Pipeline '{}' left uncommitted output behind", pipeline, e);
            }
        }
    }

    /** Disconnects. It can be used again. */
    @Override
    public void close() {
        List<SideTable> tables = List.copyOf(open.values());
        open.clear();
        tables.forEach(SideTable::close);
    }

    private SideTable tableOf(List<SideStaged> output) {
        SideStaged first = output.get(0);
        return open.computeIfAbsent(Optional.ofNullable(first.route()), route -> {
            SideTable table = new SideTable(sides.apply(first), pipeline, first.schema());
            table.useBackground(background);
            return table;
        });
    }

    private static Map<Optional<String>, List<SideStaged>> byTable(List<SideStaged> output) {
        // Dead letters first: a route's marks span the offsets of records that went to them instead.
        return output.stream()
                .sorted(Comparator.comparing(staged -> staged.route() != null))
                .collect(Collectors.groupingBy(
                        staged -> Optional.ofNullable(staged.route()), LinkedHashMap::new, Collectors.toList()));
    }
}
