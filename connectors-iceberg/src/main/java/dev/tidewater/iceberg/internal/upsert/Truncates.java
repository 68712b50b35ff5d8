package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.PipelineException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a truncate needs to know beyond one commit, which table properties keep: whether all changes have come from one
 * split, and the ordering value of the latest truncate.
 */
final class Truncates {
    private static final String NONE = "";
    private static final String SEVERAL = "*";
    // The ordering column's id, the value, and the truncate's offset and split.
    private static final Pattern FLOOR = Pattern.compile("(\\d{1,10}) ((?:[0-9a-f]{2})+) (\\d{1,18}) (.*)");
    private static final Pattern PARTITION_NUMBER = Pattern.compile("-\\d+$");

    private final String splitKey;
    private final String floorKey;
    private final Map<String, String> stored;
    private final Map<String, String> changed = new HashMap<>();
    private final Set<String> splits = new TreeSet<>();
    private final Set<String> sourceSplits;
    private final int orderId;
    private Slice floor = new Slice();

    /**
     * Reads the properties.
     *
     * @param owner the branch and the pipeline
     * @param orderId the field id of the ordering column, if there is one
     */
    Truncates(String owner, Map<String, String> stored, int orderId, Upserter.Offsets offsets) {
        this.splitKey = UpsertProperties.SPLIT + owner;
        this.floorKey = UpsertProperties.TRUNCATED + owner;
        this.stored = stored;
        this.orderId = orderId;
        this.sourceSplits = offsets.splits();
        if (stored.containsKey(splitKey)) {
            splits.add(stored.get(splitKey));
        }
        Matcher last = FLOOR.matcher(stored.getOrDefault(floorKey, NONE));
        if (last.matches()) {
            // Properties outlive a rollback and a reset, after which the pipeline stands before the truncate.
            boolean isPassed = offsets.havePassed(last.group(4), Long.parseLong(last.group(3)));
            if (isPassed && Long.parseLong(last.group(1)) == orderId) {
                floor = Slice.of(HexFormat.of().parseHex(last.group(2)));
            } else {
                changed.put(floorKey, NONE);
            }
        }
    }

    /** Notes the splits that the commit has changes from. */
    void expect(List<StagedChanges> staged) {
        staged.forEach(changes -> changes.blocks.forEach(block -> splits.add(block.split())));
        String only = splits.size() == 1 ? splits.iterator().next() : SEVERAL;
        if (!only.equals(stored.get(splitKey))) {
            changed.put(splitKey, only);
        }
    }

    /** Whether a truncate has removed all rows of this ordering value. */
    boolean covers(Slice order) {
        return order.isBelow(floor);
    }

    /** Refuses a truncate that could remove rows which came after it. */
    void add(String split, long offset, Slice order) {
        if (order.isMissing()) {
            requireOnly(split, offset);
        } else if (floor.isBelow(order)) {
            floor = Slice.of(order.copy());
            changed.put(floorKey, orderId + " " + HexFormat.of().formatHex(floor.bytes) + " " + offset + " " + split);
        }
    }

    Map<String, String> changedProperties() {
        return changed;
    }

    // Another partition of the topic may have had nothing yet, and still hold changes from before the truncate.
    private void requireOnly(String split, long offset) {
        String topic = topicOf(split);
        if (!splits.equals(Set.of(split))
                || sourceSplits.stream()
                        .anyMatch(
                                other -> !other.equals(split) && topicOf(other).equals(topic))) {
            throw new PipelineException("the truncate at " + split + ", offset " + offset + ", has no ordering value,"
                    + " and the table also takes changes from other splits, so it cannot be known which rows came"
                    + " before it. Nothing of this commit was stored. Add .orderedBy(...) with a column that truncates"
                    + " have too, such as the log's sequence number; or move the pipeline's position past it.");
        }
    }

    private static String topicOf(String split) {
        return PARTITION_NUMBER.matcher(split).replaceFirst("");
    }
}
