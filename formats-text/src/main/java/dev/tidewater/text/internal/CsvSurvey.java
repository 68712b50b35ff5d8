package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.FileInput;
import dev.tidewater.value.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Reads every value of every file, on all processors, to find the columns and their types. */
final class CsvSurvey {
    private static final long SHORTEST_PART_BYTES = 4 << 20;
    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

    private final CsvOptions options;
    private final AtomicBoolean failed = new AtomicBoolean();

    private record Part(FileInput file, long from, long to) {}

    /** What a part says about each field of its file. */
    private record Finding(FileInput file, CsvLayout layout, long[] evidence) {}

    private CsvSurvey(CsvOptions options) {
        this.options = options;
    }

    static CsvFiles infer(CsvOptions options, List<FileInput> files) {
        CsvSurvey survey = new CsvSurvey(options);
        long total = files.stream()
                .filter(FileInput::isSeekable)
                .mapToLong(FileInput::size)
                .sum();
        long partBytes = Math.max(SHORTEST_PART_BYTES, total / PROCESSORS + 1);
        List<Part> parts =
                files.stream().flatMap(file -> parts(file, partBytes).stream()).toList();
        List<Finding> findings;
        try {
            findings = parts.parallelStream()
                    .map(survey::readUnlessFailed)
                    .flatMap(Optional::stream)
                    .toList();
        } catch (BadRecordException e) {
            // A part that follows a malformed record may start amiss. Only reading in order finds the first fault.
            files.forEach(file -> survey.read(new Part(file, 0, file.size())));
            throw e;
        }
        if (findings.isEmpty()) {
            throw new PipelineException(files.get(0).name() + " has no header to take the columns from: it is blank.");
        }
        long[] surveyed =
                files.stream().mapToLong(FileInput::fingerprint).sorted().toArray();
        return survey.conclude(findings, surveyed);
    }

    private static List<Part> parts(FileInput file, long partBytes) {
        long step = file.isSeekable() ? partBytes : file.size();
        return LongStream.iterate(0, from -> from < file.size(), from -> from + step)
                .mapToObj(from -> new Part(file, from, from + step))
                .toList();
    }

    private Optional<Finding> readUnlessFailed(Part part) {
        try {
            return failed.get() ? Optional.empty() : read(part);
        } catch (RuntimeException e) {
            failed.set(true);
            throw e;
        }
    }

    private Optional<Finding> read(Part part) {
        try {
            Optional<CsvLayout> layout = CsvHeader.find(part.file(), options);
            return layout.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Finding(part.file(), layout.get(), evidence(part, layout.get())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long[] evidence(Part part, CsvLayout layout) throws IOException {
        long[] found = new long[layout.names().size()];
        Evidence evidence = new Evidence(layout.separator(), options.decimalComma());
        CsvRecord record = new CsvRecord(layout.separator(), found.length);
        try (Pieces pieces =
                layout.open(part.file(), part.from(), options.declared().maxMessageBytes())) {
            for (boolean more = pieces.firstRecord(part.from(), part.to()); more; more = pieces.nextRecord(part.to())) {
                try {
                    CsvRowDecoder.split(record, found.length, pieces.bytes, pieces.start, pieces.textEnd());
                } catch (BadRecordException e) {
                    throw pieces.bad(e.reason());
                }
                add(evidence, record, pieces.bytes, found);
            }
        }
        return found;
    }

    private static void add(Evidence evidence, CsvRecord record, byte[] bytes, long[] found) {
        for (int i = 0; i < found.length; i++) {
            if ((found[i] & Evidence.TEXT) == 0) {
                found[i] |= evidence.of(bytes, record.start(i), record.end(i));
            }
        }
    }

    /** Joins the findings by name. The first file gives the order and the spelling. */
    private CsvFiles conclude(List<Finding> findings, long[] surveyed) {
        Map<String, String> names = new LinkedHashMap<>();
        Map<String, Long> evidence = new LinkedHashMap<>();
        for (Finding finding : findings) {
            for (int i = 0; i < finding.evidence().length; i++) {
                String name = finding.layout().name(i);
                if (finding.evidence()[i] != 0
                        || !finding.layout().names().get(i).isEmpty()) {
                    names.putIfAbsent(name.toLowerCase(Locale.ROOT), name);
                    evidence.merge(name.toLowerCase(Locale.ROOT), finding.evidence()[i], (a, b) -> a | b);
                }
            }
        }
        List<Types.NestedField> declared = options.declared().schema().columns();
        for (Types.NestedField field : declared) {
            if (!names.containsKey(field.name().toLowerCase(Locale.ROOT))) {
                throw new PipelineException("A type is declared for '" + field.name() + "', but the header of "
                        + findings.get(0).file().name() + " has no such column. It has " + names.values() + ".");
            }
        }
        List<Types.NestedField> fields = new ArrayList<>();
        Map<Integer, Declaration.Spelling> spellings = new LinkedHashMap<>();
        long[] inferred = evidence.values().stream().mapToLong(Long::longValue).toArray();
        for (String name : names.values()) {
            int id = fields.size() + 1;
            int index = Names.indexOf(declared, name);
            if (index == Names.ABSENT) {
                Type type = Evidence.type(inferred[id - 1]);
                inferred[id - 1] = type.equals(Types.StringType.get()) ? 0 : inferred[id - 1];
                fields.add(Types.NestedField.optional(id, name, type));
            } else {
                inferred[id - 1] = 0;
                fields.add(
                        Types.NestedField.from(declared.get(index)).withId(id).build());
                Optional.ofNullable(options.declared()
                                .spellings()
                                .get(declared.get(index).fieldId()))
                        .ifPresent(spelling -> spellings.put(id, spelling));
            }
        }
        Declaration all = new Declaration(
                new Schema(fields), spellings, options.declared().maxMessageBytes());
        CsvFiles files = new CsvFiles(options, all, inferred, surveyed);
        findings.forEach(finding -> files.columnsOf(finding.file(), finding.layout()));
        return files;
    }
}
