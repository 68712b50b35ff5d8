package dev.tidewater.parquet.internal.read;

import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.FileInput;
import dev.tidewater.value.Names;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * Reads Parquet files into one schema.
 *
 * @param isProjection whether the user declared it
 */
public record ParquetFiles(Schema schema, boolean isProjection) implements FileDecoder {
    /** Finds the schema that holds all of these files. */
    public static ParquetFiles covering(List<FileInput> files) {
        List<Type> types = files.parallelStream().map(ParquetFiles::typeOf).toList();
        Type all = types.get(0);
        for (int i = 1; i < types.size(); i++) {
            all = join(files.get(i), "", all, types.get(i));
        }
        Type numbered = TypeUtil.assignFreshIds(all, new AtomicInteger()::incrementAndGet);
        return new ParquetFiles(new Schema(numbered.asStructType().fields()), false);
    }

    @Override
    public long end(FileInput file) {
        return Footer.read(file).rows();
    }

    @Override
    public Cursor open(FileInput file, long from, long to) {
        return new ParquetReader(file, this, from, to);
    }

    private static Type typeOf(FileInput file) {
        try {
            return Footer.read(file).root().type();
        } catch (RuntimeException e) {
            throw Footer.damaged(file, e);
        }
    }

    private static Type join(FileInput file, String path, Type known, Type next) {
        if (known.equals(next) || Conversions.widens(next, known)) {
            return known;
        } else if (Conversions.widens(known, next)) {
            return next;
        } else if (known.isPrimitiveType() || known.typeId() != next.typeId()) {
            throw Footer.refusal(
                    file,
                    "field '" + path + "' is a " + Schemas.describe(next) + ", and in another file a "
                            + Schemas.describe(known));
        }
        List<Types.NestedField> fields = new ArrayList<>(known.asNestedType().fields());
        for (Types.NestedField field : next.asNestedType().fields()) {
            int index = Names.indexOf(fields, field.name());
            if (index == Names.ABSENT) {
                fields.add(field);
            } else {
                Types.NestedField old = fields.get(index);
                String name = path.isEmpty() ? old.name() : path + "." + old.name();
                fields.set(
                        index, Types.NestedField.optional(0, old.name(), join(file, name, old.type(), field.type())));
            }
        }
        return switch (known.typeId()) {
            case LIST -> Types.ListType.ofOptional(0, fields.get(0).type());
            case MAP ->
                Types.MapType.ofOptional(
                        0, 1, fields.get(0).type(), fields.get(1).type());
            default -> Types.StructType.of(fields);
        };
    }
}
