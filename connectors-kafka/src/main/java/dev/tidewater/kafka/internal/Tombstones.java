package dev.tidewater.kafka.internal;

import dev.tidewater.Format;
import dev.tidewater.spi.ChangeSource;
import dev.tidewater.spi.Changes;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Lanes;
import dev.tidewater.spi.Learner;
import dev.tidewater.value.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * An ordinary format of values, for a sink that upserts: each tombstone is a delete of the row that its key names.
 *
 * @param keyFormat the format of the keys, or null to tell it from each key
 * @param byField whether a field of the value chooses each message's table
 */
public record Tombstones(
        Format values,
        @Nullable Format keyFormat,
        List<ExtraColumn> extras,
        ChangeSource.KeyColumns key,
        boolean byField)
        implements Format {
    /** The same, for messages that are routed in this way. */
    public Tombstones in(Lanes lanes) {
        return new Tombstones(values, keyFormat, extras, key, lanes.field() != null);
    }

    @Override
    public Schema schema() {
        Schema rows = values.schema();
        if (rows.columns().isEmpty() || rows.asStruct().field(Changes.KIND) != null) {
            return rows;
        }
        List<Types.NestedField> fields = new ArrayList<>(rows.columns());
        fields.add(Types.NestedField.optional(rows.highestFieldId() + 1, Changes.KIND, Types.StringType.get()));
        return new Schema(fields, rows.identifierFieldIds());
    }

    @Override
    public Decoder decoder() {
        Schema schema = schema();
        List<String> names = schema.columns().isEmpty() ? List.of() : key.among(new RowLayout(this, extras).schema());
        int[] inValue = names.stream()
                .mapToInt(name -> Names.indexOf(schema.columns(), name))
                .filter(index -> index != Names.ABSENT)
                .toArray();
        boolean inExtras = extras.stream()
                .anyMatch(extra -> names.contains(extra.name())
                        && (extra instanceof ExtraColumn.TextKey
                                || extra instanceof ExtraColumn.BinaryKey
                                || extra instanceof ExtraColumn.DecodedKey));
        return new TombstoneDecoder(this, schema, inValue, inExtras);
    }

    @Override
    public boolean evolves() {
        return values.evolves();
    }

    @Override
    public Learner learner(String learned) {
        return values.learner(learned);
    }

    @Override
    public Format knowing(String learned) {
        return new Tombstones(values.knowing(learned), keyFormat, extras, key, byField);
    }

    @Override
    public Optional<Format> projectedTo(Schema columns) {
        return values.projectedTo(columns);
    }

    @Override
    public String toString() {
        return values.toString();
    }
}
