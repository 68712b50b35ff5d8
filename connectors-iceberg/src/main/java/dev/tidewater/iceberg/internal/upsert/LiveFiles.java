package dev.tidewater.iceberg.internal.upsert;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/** The data files of a branch, by location and by the id that the index knows them by. */
final class LiveFiles {
    private final List<@Nullable LiveFile> byId = new ArrayList<>();
    private final Map<String, LiveFile> byLocation = new HashMap<>();

    LiveFile add(DataFile file) {
        LiveFile live = new LiveFile(byId.size(), file.copyWithoutStats());
        byId.add(live);
        LiveFile replaced = byLocation.put(file.location(), live);
        if (replaced != null) {
            byId.set(replaced.id, null);
        }
        return live;
    }

    void remove(LiveFile live) {
        byId.set(live.id, null);
        byLocation.remove(live.file.location(), live);
    }

    @Nullable
    LiveFile find(String location) {
        return byLocation.get(location);
    }

    LiveFile holding(long place) {
        return Objects.requireNonNull(byId.get(LiveFile.idOf(place)));
    }

    /** Whether a row is there, and is not deleted. */
    boolean isLive(long place) {
        LiveFile file = place == Entry.NOWHERE ? null : byId.get(LiveFile.idOf(place));
        return file != null && !file.deleted().get(LiveFile.positionOf(place));
    }

    List<LiveFile> all() {
        return List.copyOf(byLocation.values());
    }
}
