package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.iceberg.Maintenance.UnusedFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/** Removes the metadata files that have dropped out of the log of a table that does not delete them as it commits. */
public final class OldMetadata {
    private static final Pattern VERSION = Pattern.compile("v?(\\d{1,18})[-.].*");

    private OldMetadata() {}

    public static UnusedFiles remove(OpenTable table) {
        if (!table.mayDeleteFiles()) {
            return new UnusedFiles(List.of(), List.of(OpenTable.GC_IS_OFF));
        }
        TableMetadata metadata = table.metadata();
        // By number, so that a file which a writer is about to commit is never among them.
        long oldestKept = Stream.concat(
                        metadata.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file),
                        Stream.of(metadata.metadataFileLocation()))
                .mapToLong(file -> version(file).orElse(0))
                .min()
                .orElseThrow();
        List<String> old = new ArrayList<>();
        Listing.forEachFile(table, Listing.metadataDirectory(table), file -> {
            String location = file.location();
            if (Listing.isMetadataFile(location)
                    && version(location).orElse(Long.MAX_VALUE) < oldestKept
                    && Listing.isOwn(table, location)) {
                old.add(location);
            }
        });
        old.forEach(table.io()::deleteFile);
        return new UnusedFiles(old.stream().sorted().toList(), List.of());
    }

    private static OptionalLong version(String location) {
        Matcher name = VERSION.matcher(Listing.name(location));
        return name.matches() ? OptionalLong.of(Long.parseLong(name.group(1))) : OptionalLong.empty();
    }
}
