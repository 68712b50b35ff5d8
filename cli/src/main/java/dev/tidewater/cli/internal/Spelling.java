package dev.tidewater.cli.internal;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Says what a mistyped name may have meant. */
public final class Spelling {
    private static final int LONGEST_COMPARED = 64;

    private Spelling() {}

    /** Names the nearest of the known names, if one is near, and then all of them. */
    public static String advice(String typed, Collection<String> known) {
        if (known.isEmpty()) {
            return "Nothing may stand here.";
        }
        String name =
                typed.substring(0, Math.min(typed.length(), LONGEST_COMPARED)).toLowerCase(Locale.ROOT);
        String nearest = Collections.min(known, Comparator.comparingInt(each -> distance(name, each)));
        boolean near = distance(name, nearest) <= Math.max(2, name.length() / 2);
        return (near ? "Did you mean '" + nearest + "'? " : "") + "Valid here: " + String.join(", ", known) + ".";
    }

    // Levenshtein's distance, where a name that holds the other, as bootstrap-servers holds servers, is two edits away.
    private static int distance(String one, String other) {
        int[] costs = IntStream.rangeClosed(0, other.length()).toArray();
        for (int i = 0; i < one.length(); i++) {
            int diagonal = costs[0]++;
            for (int j = 1; j < costs.length; j++) {
                int replaced = diagonal + (one.charAt(i) == other.charAt(j - 1) ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replaced, Math.min(costs[j], costs[j - 1]) + 1);
            }
        }
        boolean holds = Math.min(one.length(), other.length()) > 3 && (one.contains(other) || other.contains(one));
        return Math.min(costs[other.length()], holds ? 2 : Integer.MAX_VALUE);
    }
}
