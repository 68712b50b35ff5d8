package dev.tidewater.internal.expression;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Casts a struct, list or map part by part. Fields match by name, and none may be lost. */
final class NestedCasts {
    private NestedCasts() {}

    static Conversion between(Type.NestedType from, Type.NestedType to) {
        if (from.isMapType()
                && !from.asMapType().keyType().equals(to.asMapType().keyType())) {
            throw new PipelineException("a cast cannot change the type of a map's keys, as two could become one");
        }
        int[] sources = to.fields().stream()
                .mapToInt(field -> Formula.indexOf(from.fields(), field.name()))
                .toArray();
        if (sources.length != from.fields().size()
                || Arrays.stream(sources).distinct().count() != sources.length) {
            throw new PipelineException("a cast of a struct must name each of its fields once: "
                    + from.fields().stream().map(Types.NestedField::name).toList());
        }
        Conversion[] parts = new Conversion[sources.length];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = part(from.fields().get(sources[i]).type(), to.fields().get(i));
        }
        if (from.isStructType()) {
            return (input, row, output) -> {
                StructColumn struct = (StructColumn) output;
                for (int i = 0; i < parts.length; i++) {
                    parts[i].append(
                            ((StructColumn) input).fields().get(sources[i]),
                            row,
                            struct.fields().get(i));
                }
                struct.endRow();
            };
        }
        return (input, row, output) -> {
            RepeatedColumn runs = (RepeatedColumn) input;
            RepeatedColumn converted = (RepeatedColumn) output;
            for (int i = 0; i < parts.length; i++) {
                for (int entry = runs.start(row); entry < runs.end(row); entry++) {
                    parts[i].append(
                            runs.children().get(i), entry, converted.children().get(i));
                }
            }
            converted.endRow();
        };
    }

    // Unlike other conversions, this one takes nulls.
    private static Conversion part(Type from, Types.NestedField to) {
        Conversion conversion = Casts.conversion(from, to.type());
        return (input, row, output) -> {
            if (!input.isNull(row)) {
                conversion.append(input, row, output);
            } else if (to.isOptional()) {
                output.appendNull();
            } else {
                throw new BadRecordException("'" + to.name() + "' is null, but it is required");
            }
        };
    }
}
