package dev.tidewater.iceberg.internal.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionMap;

/** Says which of some delete files apply to a data file, by the table format's rules. Iceberg's own is not public. */
final class DeleteIndex {
    private final Map<String, List<DeleteFile>> byDataFile = new HashMap<>();
    private final PartitionMap<List<DeleteFile>> byPartition;
    private final List<DeleteFile> global = new ArrayList<>();

    DeleteIndex(Iterable<DeleteFile> files, Map<Integer, PartitionSpec> specs) {
        byPartition = PartitionMap.create(specs);
        for (DeleteFile file : files) {
            String target = ContentFileUtil.referencedDataFileLocation(file);
            if (target != null) {
                byDataFile.computeIfAbsent(target, unused -> new ArrayList<>()).add(file);
            } else if (isByEquality(file)
                    && Objects.requireNonNull(specs.get(file.specId())).isUnpartitioned()) {
                global.add(file);
            } else {
                byPartition
                        .computeIfAbsent(file.specId(), file.partition(), ArrayList::new)
                        .add(file);
            }
        }
    }

    static boolean isByEquality(DeleteFile file) {
        return file.content() == FileContent.EQUALITY_DELETES;
    }

    static long sequenceOf(ContentFile<?> file) {
        return Objects.requireNonNullElse(file.dataSequenceNumber(), 0L);
    }

    List<DeleteFile> of(DataFile file) {
        List<DeleteFile> found = Stream.of(
                        byDataFile.get(file.location()), byPartition.get(file.specId(), file.partition()), global)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .filter(deletes -> sequenceOf(deletes) >= sequenceOf(file) + (isByEquality(deletes) ? 1 : 0))
                .toList();
        // A vector holds all positions that were deleted before it.
        return found.stream().noneMatch(ContentFileUtil::isDV)
                ? found
                : found.stream()
                        .filter(deletes -> ContentFileUtil.isDV(deletes) || isByEquality(deletes))
                        .toList();
    }
}
