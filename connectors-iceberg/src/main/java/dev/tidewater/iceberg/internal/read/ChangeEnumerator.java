package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Split;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.jspecify.annotations.Nullable;

/** Finds where the one split of a table's changes starts, and where it ends for now. */
final class ChangeEnumerator implements SplitEnumerator {
    // Not the key of a pipeline that follows appends, so that neither takes the other's position for its own.
    private static final String TABLE = "changes-of-table";

    private static final Split SPLIT = new OnlySplit("changes");

    private final ChangeScan scan;
    private final TableLoader loader;

    private record OnlySplit(String id) implements Split {}

    ChangeEnumerator(ChangeScan scan) {
        this.scan = scan;
        this.loader = new TableLoader(scan.name());
    }

    @Override
    public Discovery discover(Optional<SourcePosition> stored) {
        return loader.withTable(scan.whole(), table -> {
            String uuid = scan.whole().tableUuid();
            stored.ifPresent(position -> requireSameTable(position, uuid));
            if (TableUtil.formatVersion(table) < 2) {
                throw new PipelineException("Table " + scan.name() + " is of format version 1, whose snapshots have no"
                        + " sequence numbers for changes() to follow. Set its property format-version to 2.");
            }
            Snapshot head = scan.options().version().in(table, scan.name());
            Bookmark from = stored.map(position -> position.offsets().get(SPLIT.id()))
                    .map(Bookmark::new)
                    .orElseGet(() -> stored.isPresent() ? contentsOf(head) : start(table, head));
            // The reader would find a broken line too, but only after the run has claimed.
            new ChangeHistory(table, scan.name()).unread(from, head);
            long end = head == null ? from.offset() : Bookmark.after(head).offset();
            boolean bounded = !scan.options().isStream();
            return new Discovery(
                    Map.of(TABLE, uuid),
                    List.of(new SplitRange(SPLIT, from.offset(), end)),
                    bounded ? Map.of(SPLIT.id(), end) : Map.of(),
                    bounded);
        });
    }

    @Override
    public void close() {
        loader.close();
    }

    private Bookmark start(Table table, @Nullable Snapshot head) {
        return switch (scan.options().start()) {
            case BOUNDED, CONTENTS -> contentsOf(head);
            case NOW -> head == null ? Bookmark.NOTHING : Bookmark.after(head);
            case AFTER_SNAPSHOT -> {
                long after = scan.options().afterSnapshot();
                yield Bookmark.after(new History(table, scan.name()).sequenceToStreamAfter(after), after);
            }
        };
    }

    private static Bookmark contentsOf(@Nullable Snapshot head) {
        return head == null ? Bookmark.NOTHING : Bookmark.contentsOf(head);
    }

    private void requireSameTable(SourcePosition stored, String uuid) {
        String found = stored.identity().get(TABLE);
        if (found == null) {
            throw new PipelineException("The pipeline's position is not from a table's changes(), and so not from those"
                    + " of " + scan.name() + "." + Progress.HOW_TO_RESET);
        }
        Progress.requireSameTable(new SourcePosition(Map.of(Progress.TABLE, found), Map.of()), uuid, scan.name());
    }
}
