package dev.tidewater.files.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists the files that the position has not finished with. Each is one split. */
public final class FileEnumerator implements SplitEnumerator {
    private static final Logger LOG = LoggerFactory.getLogger(FileEnumerator.class);
    private static final String VIEW = "view";

    private final FileDecoder decoder;
    private final Inputs inputs;
    /** The fingerprints of the files that were listed as splits since the last full discovery, by their names' hashes. */
    private final Map<Long, Long> handedOut = new HashMap<>();

    private final Set<Long> takenSerials = new HashSet<>();
    private History history = new History(Map.of());
    private long nextSerial;
    private String view = "";

    public FileEnumerator(FileDecoder decoder, Inputs inputs) {
        this.decoder = decoder;
        this.inputs = inputs;
    }

    @Override
    public Discovery discover(Optional<SourcePosition> stored) {
        stored.ifPresent(this::requireOurs);
        SourcePosition position = stored.orElseGet(() -> new SourcePosition(Map.of(), Map.of()));
        List<StoredFile> listed = inputs.list();
        if (listed.isEmpty() && stored.isEmpty() && !inputs.isWatched()) {
            throw inputs.nothingThere("");
        }
        history = new History(position.identity());
        nextSerial = Progress.firstUnseen(position.identity());
        view = position.identity().getOrDefault(VIEW, "");
        handedOut.clear();
        takenSerials.clear();

        Map<String, StoredFile> byName = listed.stream().collect(Collectors.toMap(StoredFile::name, file -> file));
        List<SplitRange> backlog = new ArrayList<>();
        LongStream.Builder withdrawn = LongStream.builder();
        position.offsets().forEach((split, offset) -> {
            SplitId id = SplitId.parse(split);
            StoredFile file = byName.get(id.name());
            boolean same = file != null && file.fingerprint() == id.fingerprint();
            if (file != null && same && (offset == id.end() || end(file) == id.end())) {
                backlog.add(range(id, file, offset));
                handedOut.put(file.nameHash(), file.fingerprint());
            } else if (offset == 0 || (offset < id.end() && inputs.excludes(id.name()))) {
                LOG.warn("{} has changed, is gone or is excluded; what was there before will not be loaded", id.name());
                withdrawn.add(Progress.withdrawal(split, offset));
            } else if (file != null) {
                throw same ? begunOtherwise(file) : History.changedSinceLoaded(file);
            } else if (offset < id.end()) {
                throw new PipelineException(id.name() + " is gone from " + inputs.location() + ", and only a part of it"
                        + " was loaded. Put it back as it was or, to go on without the rest, add .excluding(\""
                        + id.name() + "\").");
            }
            takenSerials.add(id.serial());
        });
        backlog.addAll(handOutNew(listed));
        view = inputs.view();
        return discovery(backlog, Numbers.join(withdrawn.build().toArray()));
    }

    @Override
    public Discovery discoverMore(SourcePosition claimed) {
        return discovery(inputs.isWatched() ? handOutNew(inputs.list()) : List.of(), "");
    }

    @Override
    public void close() {
        inputs.close();
    }

    private List<SplitRange> handOutNew(List<StoredFile> listed) {
        List<StoredFile> others = new ArrayList<>();
        for (StoredFile file : listed) {
            Long fingerprint = handedOut.get(file.nameHash());
            if (fingerprint == null) {
                others.add(file);
            } else if (fingerprint != file.fingerprint()) {
                throw History.changedSinceLoaded(file);
            }
        }
        List<StoredFile> fresh = inputs.complete(history.notLoaded(others, inputs.evidence(view)));
        // All that can fail comes first, so that a second try finds the same files.
        Map<StoredFile, Long> ends = fresh.stream().collect(Collectors.toMap(file -> file, this::end));
        Map<StoredFile, SplitRange> ranges = new HashMap<>();
        fresh.stream().sorted(Comparator.comparingLong(StoredFile::arrived)).forEachOrdered(file -> {
            while (takenSerials.contains(nextSerial)) {
                nextSerial++;
            }
            ranges.put(file, range(SplitId.of(file, nextSerial++, Objects.requireNonNull(ends.get(file))), file, 0));
            handedOut.put(file.nameHash(), file.fingerprint());
        });
        return fresh.stream().map(ranges::get).toList();
    }

    /** At least one, so that a file without rows makes progress too. */
    private long end(StoredFile file) {
        try {
            return Math.max(1, decoder.end(inputs.open(file)));
        } catch (IOException e) {
            throw Faults.reading(file.location(), e);
        }
    }

    private SplitRange range(SplitId id, StoredFile file, long from) {
        return new SplitRange(
                new FileSplit(id.toString(), file, inputs.open(file).isSeekable()), from, id.end());
    }

    private Discovery discovery(List<SplitRange> backlog, String withdrawn) {
        Map<String, String> identity = new HashMap<>();
        identity.put(Progress.LOCATION, inputs.location().toString());
        identity.put(VIEW, view);
        if (!withdrawn.isEmpty()) {
            identity.put(Progress.WITHDRAWN, withdrawn);
        }
        Map<String, Long> limits =
                backlog.stream().collect(Collectors.toMap(range -> range.split().id(), SplitRange::to));
        return new Discovery(identity, backlog, limits, !inputs.isWatched());
    }

    private void requireOurs(SourcePosition stored) {
        String location = stored.identity().get(Progress.LOCATION);
        if (!inputs.location().toString().equals(location)) {
            throw new PipelineException("the stored position belongs to "
                    + (location == null ? "a source of another kind" : location) + ", and not to " + inputs.location()
                    + ". To load these files as well, run the pipeline under a new name.");
        }
    }

    private static PipelineException begunOtherwise(StoredFile file) {
        return new PipelineException(
                file.location() + " was begun with another format or charset, whose offsets differ."
                        + " Finish it with that one, or run the pipeline under a new name.");
    }
}
