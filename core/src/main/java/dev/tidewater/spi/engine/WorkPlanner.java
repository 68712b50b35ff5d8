package dev.tidewater.spi.engine;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Shares work between tasks. */
public final class WorkPlanner {
    // A shorter piece is read in less time than it takes to start another task, and only adds small files.
    private static final long SHORTEST_PIECE = 100_000;

    private WorkPlanner() {}

    /** Gives each split whole to one of at most this many tasks, evening out their backlogs. No share is empty. */
    public static List<List<Assignment>> spread(List<Assignment> work, int tasks) {
        PriorityQueue<Share> lightestFirst = new PriorityQueue<>(Comparator.comparingLong(Share::load));
        List<List<Assignment>> shares = new ArrayList<>();
        for (int i = 0; i < Math.min(tasks, work.size()); i++) {
            shares.add(new ArrayList<>());
            lightestFirst.add(new Share(shares.get(i), 0));
        }
        List<Assignment> longestFirst = new ArrayList<>(work);
        longestFirst.sort(Comparator.comparingLong(Assignment::backlog).reversed());
        for (Assignment assignment : longestFirst) {
            Share lightest = lightestFirst.remove();
            lightest.work().add(assignment);
            // An idle split counts as one offset, so that idle splits are spread too.
            lightestFirst.add(new Share(lightest.work(), lightest.load() + assignment.backlog() + 1));
        }
        // Files are read one after another, so those that hold up all commits go first.
        shares.forEach(share -> share.sort(Comparator.comparing(assignment -> !assignment.isAwaited())));
        return shares;
    }

    /**
     * Cuts long backlogs of divisible splits into pieces, until there are at most this many ranges. Each piece needs a
     * task to itself, and its results can be committed only with or after those of the pieces before it.
     */
    public static List<Assignment> divide(List<Assignment> work, int ranges) {
        int[] cuts = new int[work.size()];
        for (int spare = ranges - work.size(); spare > 0; spare--) {
            int best = -1;
            long longest = 0;
            for (int i = 0; i < cuts.length; i++) {
                Assignment candidate = work.get(i);
                long length = candidate.backlog() / (cuts[i] + 1);
                if (candidate.range().split().isDivisible()
                        && !candidate.needsOrder()
                        && length > longest
                        && candidate.backlog() / (cuts[i] + 2) >= SHORTEST_PIECE) {
                    best = i;
                    longest = length;
                }
            }
            if (best >= 0) {
                cuts[best]++;
            }
        }
        List<Assignment> divided = new ArrayList<>();
        for (int i = 0; i < cuts.length; i++) {
            cut(work.get(i), cuts[i], divided);
        }
        return divided;
    }

    private static void cut(Assignment whole, int cuts, List<Assignment> pieces) {
        long length = whole.backlog() / (cuts + 1);
        long from = whole.range().from();
        for (int i = 0; i < cuts; i++, from += length) {
            pieces.add(whole.piece(from, from + length));
        }
        pieces.add(whole.piece(from, whole.range().to()));
    }

    private record Share(List<Assignment> work, long load) {}
}
