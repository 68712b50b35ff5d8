package dev.tidewater.cli.internal.commands;

import dev.tidewater.cli.internal.JsonText;
import dev.tidewater.cli.internal.Spelling;
import dev.tidewater.iceberg.IcebergTable;
import dev.tidewater.iceberg.Maintenance;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description =
                "Compacts a table, merges its manifests, expires its snapshots and removes old metadata. No row is changed.")
final class Maintain extends OnTable {
    @Mixin
    EngineOptions engine = new EngineOptions();

    @Option(
            names = "--only",
            paramLabel = "STEP",
            split = ",",
            description = "Only these of compact, manifests, expire, metadata and orphans.")
    List<String> only = new ArrayList<>();

    @Option(
            names = "--expire-older-than",
            paramLabel = "DURATION",
            description = "Expire snapshots of this age, in place of the table's own.")
    @Nullable
    Duration expireAge;

    @Option(
            names = "--orphans-older-than",
            paramLabel = "DURATION",
            description = "Also list the files of this age that no snapshot names; at least 1d.")
    @Nullable
    Duration orphanAge;

    @Option(names = "--delete-orphans", description = "Delete those files.")
    boolean deleteOrphans;

    @Override
    int run(Shell shell) {
        List<String> steps = List.of("compact", "manifests", "expire", "metadata", "orphans");
        only.forEach(step ->
                Mistake.unless(steps.contains(step), "'" + step + "' is no step. " + Spelling.advice(step, steps)));
        Mistake.unless(
                orphanAge != null || !(deleteOrphans || only.contains("orphans")), "Orphans need --orphans-older-than");
        if (!(table(shell) instanceof IcebergTable table)) {
            throw new Mistake(name + " is no Iceberg table");
        }
        Maintenance upkeep = table.maintenance().on(engine.create(shell));
        if (wanted("compact")) {
            Maintenance.Compacted done = upkeep.compact();
            tell(
                    shell,
                    "compact",
                    done.notes(),
                    JsonText.object(
                            "dataFilesRemoved",
                            done.dataFilesRemoved(),
                            "dataFilesAdded",
                            done.dataFilesAdded(),
                            "deleteFilesRemoved",
                            done.deleteFilesRemoved(),
                            "deleteFilesAdded",
                            done.deleteFilesAdded(),
                            "bytesWritten",
                            done.bytesWritten()));
        }
        if (wanted("manifests")) {
            Maintenance.Merged done = upkeep.mergeManifests();
            tell(
                    shell,
                    "manifests",
                    List.of(),
                    JsonText.object(
                            "manifestsRemoved", done.manifestsRemoved(), "manifestsAdded", done.manifestsAdded()));
        }
        if (wanted("expire")) {
            Maintenance.Expired done = expireAge == null ? upkeep.expireSnapshots() : upkeep.expireSnapshots(expireAge);
            tell(
                    shell,
                    "expire",
                    done.notes(),
                    JsonText.object("snapshotsExpired", done.snapshots(), "filesDeleted", done.filesDeleted()));
        }
        if (wanted("metadata")) {
            Maintenance.UnusedFiles done = upkeep.removeOldMetadata();
            tell(
                    shell,
                    "metadata",
                    done.notes(),
                    JsonText.object("filesDeleted", done.locations().size()));
        }
        if (orphanAge != null && wanted("orphans")) {
            Maintenance.UnusedFiles found =
                    deleteOrphans ? upkeep.removeOrphans(orphanAge) : upkeep.findOrphans(orphanAge);
            tell(
                    shell,
                    "orphans",
                    found.notes(),
                    JsonText.object(deleteOrphans ? "deleted" : "found", found.locations()));
        }
        return Exit.OK;
    }

    private boolean wanted(String step) {
        return only.isEmpty() || only.contains(step);
    }

    private void tell(Shell shell, String step, List<String> notes, Map<String, Object> figures) {
        StringJoiner text = new StringJoiner(
                ", ", step + ": ", notes.stream().map(note -> "\n  " + note).collect(Collectors.joining()));
        figures.forEach(
                (figure, value) -> text.add(figure.replaceAll("[A-Z]", " $0").toLowerCase(Locale.ROOT) + " " + value));
        Map<String, Object> object = JsonText.object("step", step);
        object.putAll(figures);
        object.put("notes", notes);
        print(shell, text.toString(), object);
    }
}
