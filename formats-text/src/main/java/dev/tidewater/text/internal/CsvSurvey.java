package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.FileInput;
import dev.tidewater.value.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Reads every value of every file, on all processors, to find the columns and their types. */
final class CsvSurvey {
    private static final long SHORTEST_PART_BYTES = 4 << 20;
    private static final String MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
    /** Digits among punctuation, a currency or a month's name, as quoted in a message. */
    private static final Pattern NEARLY_A_VALUE =
            Pattern.compile("(?iU)\"(?!(?-U:\\d)+\")(?=.*\\d)([-+\\d.,:/'%\\p{Sc}\\s]|" + MONTH + ")+([AP]M)?\"");

    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

    private final CsvOptions options;
    private final AtomicBoolean failed = new AtomicBoolean();

    private record Part(FileInput file, long from, long to) {}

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
        List<CsvFinding> findings;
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

    private Optional<CsvFinding> readUnlessFailed(Part part) {
        try {
            return failed.get() ? Optional.empty() : read(part);
        } catch (RuntimeException e) {
            failed.set(true);
            throw e;
        }
    }

    private Optional<CsvFinding> read(Part part) {
        try {
            Optional<CsvLayout> layout = CsvHeader.find(part.file(), options);
            return layout.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new CsvFinding(part.file(), layout.get(), options).read(part.from(), part.to()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Joins the findings by name. The first file gives the order and the spelling. */
    private CsvFiles conclude(List<CsvFinding> findings, long[] surveyed) {
        Map<String, String> names = new LinkedHashMap<>();
        Map<String, Long> evidence = new LinkedHashMap<>();
        Map<String, String> firstTexts = new HashMap<>();
        for (CsvFinding finding : findings) {
            for (int i = 0; i < finding.evidence.length; i++) {
                String name = finding.layout.name(i);
                if (Evidence.hasValues(finding.evidence[i])
                        || !finding.layout.names().get(i).isEmpty()) {
                    firstTexts.putIfAbsent(name.toLowerCase(Locale.ROOT), finding.firstTexts[i]);
                    names.putIfAbsent(name.toLowerCase(Locale.ROOT), name);
                    evidence.merge(name.toLowerCase(Locale.ROOT), finding.evidence[i], (a, b) -> a | b);
                }
            }
        }
        List<Types.NestedField> declared = options.declared().schema().columns();
        for (Types.NestedField field : declared) {
            if (!names.containsKey(field.name().toLowerCase(Locale.ROOT))) {
                throw new PipelineException("A type is declared for '" + field.name() + "', but the header of "
                        + findings.get(0).file.name() + " has no such column. It has " + names.values() + ".");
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
                explainText(name, inferred[id - 1], firstTexts.get(name.toLowerCase(Locale.ROOT)));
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
        findings.forEach(finding -> files.columnsOf(finding.file, finding.layout));
        return files;
    }

    /** Says why a column that a reader would take for numbers or dates is text. */
    private static void explainText(String name, long evidence, @Nullable String firstText) {
        if (Evidence.isMixed(evidence)
                || (firstText != null && NEARLY_A_VALUE.matcher(firstText).matches())) {
            LoggerFactory.getLogger(CsvSurvey.class)
                    .warn(
                            "Column '{}' is read as text, since {}. To convert it, declare it with .types(...) on the"
                                    + " format, and add .pattern(...) or .decimalComma() as its spelling needs.",
                            name,
                            firstText == null
                                    ? "no other type keeps all of its values as they are"
                                    : firstText + " is no plain number, ISO 8601 date or boolean");
        }
    }
}
