package dev.tidewater.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.NaNUtil;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

class PageIndexTest {
    private static final int BOUND_LENGTH = 64;

    @Property(tries = 120, seed = "6", shrinking = ShrinkingMode.OFF)
    void indexesDescribeWhatEachPageHolds(@ForAll long seed) throws IOException {
        try (Sample sample = Sample.random(seed, 3)) {
            byte[] file = Files.readAllBytes(sample.path());
            FileMetaData footer = Footers.of(sample);
            List<SchemaElement> leaves =
                    footer.schema.stream().filter(SchemaElement::isSetType).toList();
            int firstRow = 0;
            for (RowGroup group : footer.row_groups) {
                List<Record> rows = sample.rows().subList(firstRow, firstRow + (int) group.num_rows);
                for (int i = 0; i < leaves.size(); i++) {
                    checkChunk(sample, file, leaves.get(i).field_id, group.columns.get(i), rows);
                }
                firstRow += rows.size();
            }
            assertThat(firstRow).isEqualTo(sample.rows().size());
        }
    }

    private static void checkChunk(Sample sample, byte[] file, int id, ColumnChunk chunk, List<Record> rows)
            throws IOException {
        List<PageLocation> locations = Util.readOffsetIndex(Footers.at(file, chunk.offset_index_offset)).page_locations;
        assertThat(locations.get(0).offset).isEqualTo(chunk.meta_data.data_page_offset);
        assertThat(locations.get(0).first_row_index).isZero();
        Map<Integer, Integer> parents = TypeUtil.indexParents(sample.schema().asStruct());
        List<List<Object>> pages = new ArrayList<>();
        for (int i = 0; i < locations.size(); i++) {
            PageLocation location = locations.get(i);
            int end = i + 1 < locations.size() ? (int) locations.get(i + 1).first_row_index : rows.size();
            List<Record> pageRows = rows.subList((int) location.first_row_index, end);
            assertThat(pageRows)
                    .hasSizeBetween(1, Integer.parseInt(sample.properties().get("write.parquet.page-row-limit")));
            pages.add(entries(sample, parents, id, pageRows));

            InputStream page = Footers.at(file, location.offset);
            PageHeader header = Util.readPageHeader(page);
            CRC32 checksum = new CRC32();
            checksum.update(page.readNBytes(header.compressed_page_size));
            assertThat(header.crc).isEqualTo((int) checksum.getValue());
            assertThat(file.length - page.available()).isEqualTo(location.offset + location.compressed_page_size);
            assertThat(header.data_page_header.num_values)
                    .isEqualTo(pages.get(i).size());
        }
        Type type = sample.schema().findType(id);
        if (chunk.isSetColumn_index_offset()) {
            checkColumnIndex(Util.readColumnIndex(Footers.at(file, chunk.column_index_offset)), type, pages);
        } else if (chunk.meta_data.isSetStatistics()) {
            assertThat(pages.stream().flatMap(List::stream))
                    .as("a value that prevents a column index")
                    .anyMatch(value -> NaNUtil.isNaN(value) || (value != null && isLong(sortKey(type, value))));
        }
    }

    private static void checkColumnIndex(ColumnIndex index, Type type, List<List<Object>> pages) {
        Comparator<Object> order = PageIndexTest::compare;
        List<Object> lowers = new ArrayList<>();
        List<Object> uppers = new ArrayList<>();
        assertThat(index.null_pages).hasSameSizeAs(pages);
        for (int i = 0; i < pages.size(); i++) {
            List<Object> keys = pages.get(i).stream()
                    .filter(Objects::nonNull)
                    .map(value -> sortKey(type, value))
                    .toList();
            assertThat(index.null_counts.get(i)).isEqualTo(pages.get(i).size() - keys.size());
            assertThat(index.null_pages.get(i)).isEqualTo(keys.isEmpty());
            if (!keys.isEmpty()) {
                Object min = Collections.min(keys, order);
                Object max = Collections.max(keys, order);
                Object lower = decode(type, index.min_values.get(i));
                Object upper = decode(type, index.max_values.get(i));
                assertThat(compare(lower, min)).as("%s", type).isBetween(isLong(min) ? -1 : 0, 0);
                assertThat(compare(upper, max)).as("%s", type).isBetween(0, isLong(max) ? 1 : 0);
                lowers.add(lower);
                uppers.add(upper);
            }
        }
        if (index.boundary_order != BoundaryOrder.UNORDERED) {
            Comparator<Object> claimed = index.boundary_order == BoundaryOrder.ASCENDING ? order : order.reversed();
            assertThat(lowers).isSortedAccordingTo(claimed);
            assertThat(uppers).isSortedAccordingTo(claimed);
        }
    }

    // A field's values in some rows, with a null for each null or empty thing on the way to it.
    private static List<Object> entries(Sample sample, Map<Integer, Integer> parents, int id, List<Record> rows) {
        String name = sample.schema().findField(id).name();
        List<Object> entries = new ArrayList<>();
        for (Object parent : parents.containsKey(id) ? entries(sample, parents, parents.get(id), rows) : rows) {
            Collection<?> children = (Collection<?>) (parent instanceof List ? parent : List.of());
            if (parent instanceof Record struct) {
                children = Collections.singleton(struct.getField(name));
            } else if (parent instanceof Map<?, ?> map) {
                children = name.equals("key") ? map.keySet() : map.values();
            }
            entries.addAll(children.isEmpty() ? Collections.singleton(null) : children);
        }
        return entries;
    }

    // A BigInteger, a Double, or bytes to compare without sign.
    private static Object sortKey(Type type, Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.unscaledValue();
        }
        if (value instanceof String text) {
            return text.getBytes(UTF_8);
        }
        Types.StructType struct = Types.StructType.of(Types.NestedField.required(1, "value", type));
        Record record = GenericRecord.create(struct).copy("value", value);
        return decode(
                type,
                Conversions.toByteBuffer(
                        type, new InternalRecordWrapper(struct).wrap(record).get(0, Object.class)));
    }

    private static Object decode(Type type, ByteBuffer bound) {
        byte[] bytes = ByteBuffers.toByteArray(bound);
        ByteBuffer plain = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        if (type instanceof Types.DecimalType decimal && decimal.precision() > 18) {
            return new BigInteger(bytes);
        }
        // Adding zero turns -0.0 into 0.0.
        return switch (type.typeId()) {
            case BOOLEAN, STRING, BINARY, FIXED, UUID -> bytes;
            case FLOAT -> plain.getFloat() + 0.0;
            case DOUBLE -> plain.getDouble() + 0.0;
            default -> BigInteger.valueOf(bytes.length == Integer.BYTES ? plain.getInt() : plain.getLong());
        };
    }

    private static int compare(Object left, Object right) {
        if (left instanceof byte[] bytes) {
            return Integer.signum(Arrays.compareUnsigned(bytes, (byte[]) right));
        }
        return left instanceof Double number
                ? number.compareTo((Double) right)
                : ((BigInteger) left).compareTo((BigInteger) right);
    }

    private static boolean isLong(Object key) {
        return key instanceof byte[] bytes && bytes.length > BOUND_LENGTH;
    }
}
