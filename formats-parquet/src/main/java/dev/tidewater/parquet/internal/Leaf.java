package dev.tidewater.parquet.internal;

import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** A primitive field, which is one column of the file: where it lies, and how it is stored. */
final class Leaf {
    /**
     * One field on the way from the row to the leaf.
     *
     * @param name its full name
     * @param index its position among its parent's fields
     * @param optional whether it may be null
     * @param definition the definition level of a value of it that is not null
     * @param repetition the number of lists and maps around it
     */
    record Step(String name, int index, boolean optional, int definition, int repetition) {}

    final int id;
    final String name;
    final org.apache.iceberg.types.Type type;
    final Type physicalType;
    final boolean isString;
    final boolean isDecimal;
    /** The bytes of a value, for types where that is fixed. */
    final int width;

    final Step[] steps;
    final List<String> pathInFile;
    final int maxDefinition;
    final int maxRepetition;
    final boolean hasDictionary;
    final boolean hasStatistics;
    final boolean hasBloomFilter;
    final boolean hasMetrics;
    /** The length to which Iceberg's bounds are cut, or zero if it wants none. */
    final int metricsBoundLength;
    /** How much of a long value the file's bounds and Iceberg's depend on. */
    final int boundBytes;

    final ColumnHistory history = new ColumnHistory();

    Leaf(
            Types.NestedField field,
            SchemaElement element,
            List<Step> steps,
            List<String> pathInFile,
            Settings settings,
            MetricsModes.MetricsMode mode) {
        Step last = steps.get(steps.size() - 1);
        this.id = field.fieldId();
        this.name = last.name();
        this.type = field.type();
        this.physicalType = element.getType();
        this.isString = type.typeId() == TypeID.STRING;
        this.isDecimal = type.typeId() == TypeID.DECIMAL;
        this.width = switch (physicalType) {
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            default -> element.getType_length();
        };
        this.steps = steps.toArray(new Step[0]);
        this.pathInFile = List.copyOf(pathInFile);
        this.maxDefinition = last.definition();
        this.maxRepetition = last.repetition();
        this.hasDictionary = settings.hasDictionary(name);
        this.hasStatistics = settings.hasStatistics(name);
        this.hasBloomFilter = settings.hasBloomFilter(name) && physicalType != Type.BOOLEAN;
        this.hasMetrics = !(mode instanceof MetricsModes.None);
        if (mode instanceof MetricsModes.Truncate truncate) {
            this.metricsBoundLength = truncate.length();
        } else {
            this.metricsBoundLength = mode instanceof MetricsModes.Full ? Integer.MAX_VALUE : 0;
        }
        this.boundBytes = Math.max(Summary.MIN_BOUND_BYTES, Truncation.bytesToKeep(metricsBoundLength));
    }

    /** Compares two bounds in the column's sort order. */
    int compare(byte[] left, byte[] right) {
        return switch (physicalType) {
            case INT32 -> Integer.compare(Bytes.intAt(left, 0), Bytes.intAt(right, 0));
            case INT64 -> Long.compare(Bytes.longAt(left, 0), Bytes.longAt(right, 0));
            case FLOAT ->
                Integer.compare(
                        FloatValues.sortable(Bytes.intAt(left, 0)), FloatValues.sortable(Bytes.intAt(right, 0)));
            case DOUBLE ->
                Long.compare(
                        DoubleValues.sortable(Bytes.longAt(left, 0)), DoubleValues.sortable(Bytes.longAt(right, 0)));
            case FIXED_LEN_BYTE_ARRAY -> FixedValues.compare(left, 0, right, 0, this);
            default -> Arrays.compareUnsigned(left, right);
        };
    }
}
