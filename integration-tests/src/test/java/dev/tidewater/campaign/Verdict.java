package dev.tidewater.campaign;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * How the stored rows differ from the expected ones.
 *
 * @param changed what is wrong with each row that has another value, or should not be there
 */
record Verdict(List<Long> lost, List<Long> doubled, SortedMap<Long, String> changed) {
    private static final int EXAMPLES = 5;

    static Verdict of(Map<Long, Map<String, Object>> expected, List<Map<String, Object>> stored) {
        Map<Long, List<Map<String, Object>>> byId =
                new TreeMap<>(stored.stream().collect(groupingBy(row -> (Long) row.getOrDefault("id", -1L))));
        List<Long> doubled = new ArrayList<>();
        SortedMap<Long, String> changed = new TreeMap<>();
        byId.forEach((id, copies) -> {
            if (copies.size() > 1) {
                doubled.add(id);
            }
            copies.stream()
                    .filter(copy -> !copy.equals(expected.get(id)))
                    .forEach(copy -> changed.put(id, copy + " in place of " + expected.get(id)));
        });
        List<Long> lost = expected.keySet().stream()
                .filter(id -> !byId.containsKey(id))
                .sorted()
                .toList();
        return new Verdict(lost, doubled, changed);
    }

    boolean isClean() {
        return lost.isEmpty() && doubled.isEmpty() && changed.isEmpty();
    }

    @Override
    public String toString() {
        return "%d lost %s, %d doubled %s, %d changed %s"
                .formatted(
                        lost.size(), some(lost), doubled.size(), some(doubled), changed.size(), some(changed.values()));
    }

    private static List<?> some(Collection<?> all) {
        return all.stream().limit(EXAMPLES).toList();
    }
}
