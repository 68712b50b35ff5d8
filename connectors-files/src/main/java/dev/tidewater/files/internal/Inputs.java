package dev.tidewater.files.internal;

import dev.tidewater.FileFormat;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.FileInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of a set, for reading. It connects at first use. */
public final class Inputs implements AutoCloseable {
    private final Location location;
    private final ReadOptions options;
    private final Selection selection;
    private Map<StoredFile, Instant> firstSeen = Map.of();
    private @Nullable Storage storage;

    public Inputs(Location location, ReadOptions options) {
        this.location = location;
        this.options = options;
        this.selection = new Selection(location.glob(), options.excluded());
    }

    /** Lets a format look at the files that are there now, if it needs to. */
    public FileDecoder decoderOf(FileFormat format) {
        try {
            return format.decoderFor(
                    () -> awaitSomeComplete().stream().map(this::open).toList());
        } catch (UncheckedIOException e) {
            throw Faults.reading(location, Objects.requireNonNull(e.getCause()));
        }
    }

    Location location() {
        return location;
    }

    boolean isWatched() {
        return options.quietTime() != null;
    }

    boolean excludes(String name) {
        return selection.excludes(name);
    }

    /** The files that are not empty, oldest first. */
    List<StoredFile> list() {
        try {
            return storage().list(selection).stream()
                    .filter(file -> file.size() > 0)
                    .sorted(Comparator.comparingLong(StoredFile::modified).thenComparing(StoredFile::name))
                    .toList();
        } catch (IOException e) {
            throw Faults.reading(location, e);
        }
    }

    /**
     * Leaves out the files of a watched folder that may still be written to. A file is complete when it has been quiet,
     * by its own time or, should the storage's clock be ahead, since it was first given to this method.
     */
    List<StoredFile> complete(List<StoredFile> files) {
        Duration quietTime = options.quietTime();
        if (quietTime == null || quietTime.isZero() || storage().showsOnlyWholeFiles()) {
            return files;
        }
        Instant now = Instant.now();
        Map<StoredFile, Instant> seen = new HashMap<>();
        files.forEach(file -> seen.put(file, firstSeen.getOrDefault(file, now)));
        firstSeen = seen;
        Instant latest = now.minus(quietTime);
        long latestMicros = ChronoUnit.MICROS.between(Instant.EPOCH, latest);
        return files.stream()
                .filter(file -> Math.max(file.modified(), file.arrived()) <= latestMicros
                        || !seen.getOrDefault(file, now).isAfter(latest))
                .toList();
    }

    /** What decides which files are listed: the folder itself, and each exclusion. */
    String view() {
        String folder = storage() instanceof LocalStorage local ? local.rootKey() : "";
        return Numbers.join(Stream.concat(Stream.of("/" + folder), options.excluded().stream())
                .mapToLong(StoredFile::hash)
                .toArray());
    }

    /**
     * Only a local disk can show that an old file has been there all along. An object has the time at which its upload
     * began, however much later it appears.
     *
     * @param lastView the {@link #view()} when the files were last accounted for
     */
    History.Evidence evidence(String lastView) {
        boolean showsNoMore = List.of(view().split("\\.")).containsAll(List.of(lastView.split("\\.")));
        return new History.Evidence() {
            @Override
            public boolean trustsTimes() {
                return options.trustsTimes();
            }

            @Override
            public boolean hasStayedSince(StoredFile file, long micros) {
                return showsNoMore && storage() instanceof LocalStorage local && local.hasStayedSince(file, micros);
            }
        };
    }

    FileInput open(StoredFile file) {
        return new Input(storage(), file, options);
    }

    PipelineException nothingThere(String advice) {
        return new PipelineException(
                "There is no file at " + location + ", or only empty, hidden and temporary ones." + advice);
    }

    @Override
    public void close() {
        if (storage != null) {
            storage.close();
        }
    }

    private List<StoredFile> awaitSomeComplete() {
        List<StoredFile> files = list();
        Duration quietTime = options.quietTime();
        if (quietTime != null && !files.isEmpty() && complete(files).isEmpty()) {
            try {
                Thread.sleep(quietTime.toMillis() + 1);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new PipelineException("Interrupted while waiting for the files at " + location, e);
            }
            files = list();
        }
        files = complete(files);
        if (files.isEmpty()) {
            throw nothingThere(isWatched() ? " To start before a complete file has come, declare the schema." : "");
        }
        return files;
    }

    private Storage storage() {
        if (storage == null) {
            storage = location.open();
        }
        return storage;
    }
}
