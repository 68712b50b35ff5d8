package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.FileInput;
import dev.tidewater.spi.OutgrownSchemaException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Learns the columns of JSON files, once, from every record of those that are there at the start. */
public final class InferredFiles {
    private InferredFiles() {}

    public static FileDecoder of(Format format, Inference inference, List<FileInput> files) {
        JsonLearner learner = new JsonLearner(inference, "");
        JsonFiles unlearned = new JsonFiles(format.knowing(""), inference.pins().maxMessageBytes());
        try {
            for (FileInput file : files) {
                observe(learner, unlearned, file);
            }
            JsonFiles learned = new JsonFiles(format.knowing(learner.learned()), unlearned.maxRecordBytes());
            if (!learned.schema().columns().isEmpty()) {
                return learned;
            }
            // If bad records are why, reading names the first.
            for (FileInput file : files) {
                readToEnd(learned, file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        throw new PipelineException(format + " found no column, as no record in the files has a value.");
    }

    /** Why a record is bad that has more than the files had at the start. */
    static String advice(OutgrownSchemaException e) {
        return e.getMessage() + ", and the columns of files are inferred only when the pipeline starts."
                + " Start it again, or declare the fields to read with Json.of(...).";
    }

    private static void observe(JsonLearner learner, JsonFiles reader, FileInput file) throws IOException {
        try (Pieces pieces = reader.pieces(file, 0)) {
            while (pieces.nextRecord(Long.MAX_VALUE)) {
                learner.observe(pieces.bytes, pieces.start, pieces.textEnd() - pieces.start);
            }
        } catch (BadRecordException e) {
            // The rest of this file cannot be framed. Reading it will say so, after the records before the fault.
        }
    }

    private static void readToEnd(JsonFiles reader, FileInput file) throws IOException {
        try (FileDecoder.Cursor cursor = reader.open(file, 0, Long.MAX_VALUE)) {
            long next = 0;
            while (next < Long.MAX_VALUE) {
                next = cursor.next();
            }
        }
    }
}
