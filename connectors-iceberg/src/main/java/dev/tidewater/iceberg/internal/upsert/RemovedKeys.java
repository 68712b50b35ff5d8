package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.catalog.Faults;
import dev.tidewater.iceberg.internal.upsert.RemovedKeysFile.Removal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ordering values of deletes that left no row, so that an index which is rebuilt still knows a late change. They lie
 * in files beside the table's metadata, each at least twice as large as the next, which a table property lists.
 *
 * <p>The property's lines are the ids of the key's and the ordering column; the offset and split of the latest delete; the
 * highest ordering value in any file that someone has removed; and then one for each file.
 */
final class RemovedKeys implements AutoCloseable {
    private static final int HEADER_LINES = 3;

    private final String property;
    private final String stored;
    private final String columns;
    private final TableView view;
    private final TableIndex index;
    private final Entry entry = new Entry();
    private final Draft draft;
    private final Upserter.Offsets offsets;
    private final List<RemovedKeysFile> files = new ArrayList<>();
    private String latest = "";
    private Slice highestLost = new Slice();
    // Properties outlive a rollback and a reset, after which the pipeline stands before some of the deletes.
    private boolean wentBack;
    private RemovedKeysFile.@Nullable Writer writer;

    /** Reads the property of an owner, which is a branch and a pipeline. */
    RemovedKeys(
            String owner,
            List<Integer> fieldIds,
            TableView view,
            TableIndex index,
            Draft draft,
            Upserter.Offsets offsets) {
        this.property = UpsertProperties.REMOVED + owner;
        this.stored = view.metadata().property(property, "");
        this.columns = fieldIds.toString();
        this.view = view;
        this.index = index;
        this.draft = draft;
        this.offsets = offsets;
        List<String> lines = List.of(stored.split("\n", -1));
        if (lines.size() >= HEADER_LINES) {
            filesIn(stored).forEach(files::add);
            if (lines.get(0).equals(columns)) {
                latest = lines.get(1);
                String[] place = latest.split(" ", 2);
                wentBack = !offsets.havePassed(place[1], Long.parseLong(place[0]));
                highestLost = Slice.of(HexFormat.of().parseHex(lines.get(2)));
            } else {
                files.forEach(file -> draft.replaces(file.location()));
                files.clear();
            }
        }
    }

    /** The files that a property's value lists. */
    static Stream<RemovedKeysFile> filesIn(String value) {
        return value.lines().skip(HEADER_LINES).map(RemovedKeysFile::parse);
    }

    /** Gives the index, which has caught up with the table, the deletes that it lacks. */
    void load() {
        if (stored.equals(index.removedKeys)) {
            return;
        }
        for (RemovedKeysFile file : List.copyOf(files)) {
            read(file, removal -> {
                Slice key = Slice.of(removal.key());
                Slice order = Slice.of(removal.order());
                index.keys.get(key, entry);
                boolean hasRow = index.files.isLive(entry.place) || entry.duplicates > 0;
                if (!hasRow && (entry.place != Entry.NOWHERE || entry.order.isBelow(order))) {
                    index.keys.put(key, entry.set(Entry.NOWHERE, order, 0));
                }
            });
        }
    }

    void add(Slice key, Slice order, String split, long offset) {
        writer().add(new Removal(split, offset, key.copy(), order.copy()));
        latest = offset + " " + split;
    }

    /** Refuses a row for a key that has none, if a delete that is no longer known could have come after it. */
    void requireNotLate(Slice order) {
        if (order.isBelow(highestLost)) {
            throw new PipelineException(
                    "a file of deleted keys has been removed from the table's metadata directory, as"
                            + " some tools' removal of orphans does, so it cannot be told whether a new row is older than its"
                            + " key's delete. Nothing of this commit was stored. To take such rows as new, unset the table"
                            + " property " + property + ". With .softDeletes(...), rows keep their deletes instead.");
        }
    }

    /** Completes the new file, if there is one, and returns the property if it has changed. */
    Map<String, String> finish() {
        while (!files.isEmpty()) {
            RemovedKeysFile last = files.get(files.size() - 1);
            if (!wentBack && (writer == null || last.count() > 2 * writer.file().count())) {
                break;
            }
            read(last, removal -> {
                if (!isSuperseded(removal)) {
                    writer().add(removal);
                }
            });
            files.remove(last);
            draft.replaces(last.location());
        }
        if (writer != null) {
            files.add(writer.file());
            close();
        }
        String text = files.isEmpty() && highestLost.isMissing()
                ? ""
                : Stream.concat(
                                Stream.of(columns, latest, HexFormat.of().formatHex(highestLost.bytes)),
                                files.stream().map(RemovedKeysFile::toString))
                        .collect(Collectors.joining("\n"));
        draft.knowsRemovedKeys(text);
        return text.equals(stored) ? Map.of() : Map.of(property, text);
    }

    @Override
    public void close() {
        try (RemovedKeysFile.Writer open = writer) {
            writer = null;
        }
    }

    /** Whether a later row or delete of its key stops every change that it would. */
    private boolean isSuperseded(Removal removal) {
        index.keys.get(Slice.of(removal.key()), entry);
        return (entry.place == Entry.NOWHERE || index.files.isLive(entry.place))
                && Slice.of(removal.order()).isBelow(entry.order);
    }

    private void read(RemovedKeysFile file, Consumer<Removal> action) {
        try {
            file.read(view.table().io(), removal -> {
                if (!wentBack || offsets.havePassed(removal.split(), removal.offset())) {
                    action.accept(removal);
                }
            });
        } catch (RuntimeException e) {
            if (!Faults.isMissingFile(e)) {
                throw e;
            }
            Slice highest = Slice.of(HexFormat.of().parseHex(file.highest()));
            highestLost = highestLost.isBelow(highest) ? highest : highestLost;
            files.remove(file);
        }
    }

    private RemovedKeysFile.Writer writer() {
        if (writer == null) {
            // Iceberg's removal of orphans passes over names that begin with an underscore.
            String location = view.table().operations().metadataFileLocation("_removed-" + UUID.randomUUID() + ".keys");
            draft.wrote(location);
            writer = new RemovedKeysFile.Writer(view.table().io(), location);
        }
        return writer;
    }
}
