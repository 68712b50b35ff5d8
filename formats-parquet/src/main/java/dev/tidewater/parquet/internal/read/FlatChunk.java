package dev.tidewater.parquet.internal.read;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.value.Utf8;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Copies a top-level column whose values need no conversion, by runs and not one by one. */
final class FlatChunk {
    private static final Set<String> ENCODINGS =
            Set.of("PLAIN", "PLAIN_DICTIONARY", "RLE_DICTIONARY", "RLE", "BIT_PACKED");

    private final ChunkPages pages;
    private final SchemaElement element;
    private final boolean optional;
    private final Column dictionary;
    private int[] levels = {};
    private int[] ids = {};

    private int leftInPage;
    private ByteBuffer page = ByteBuffer.allocate(0);
    private @Nullable RunLengthDecoder levelDecoder;
    private @Nullable RunLengthDecoder idDecoder;
    private long nextBoolean;

    FlatChunk(ChunkPages pages, Shape.Primitive leaf, Type type) throws IOException {
        this.pages = pages;
        this.element = leaf.element();
        this.optional = leaf.definition() > 0;
        dictionary = Column.of(type);
        DictionaryPage entries = pages.readDictionaryPage();
        if (entries != null) {
            page = buffer(entries.getBytes());
            appendPlain(dictionary, entries.getDictionarySize());
        } else if (dictionary instanceof BooleanColumn booleans) {
            // Run-length encoded booleans are then ids like any others.
            booleans.append(false);
            booleans.append(true);
        }
    }

    static boolean canCopy(Shape.Primitive leaf, ColumnMetaData chunk, Types.NestedField field) {
        Stored stored = Stored.of(leaf.element());
        Type type = field.type();
        boolean sameUnit = stored.nanosPerUnit() == 0
                || stored.nanosPerUnit() == (type.typeId() == Type.TypeID.TIMESTAMP_NANO ? 1 : Stored.MICROS);
        boolean sameForm = switch (leaf.element().type) {
            case INT96 -> false;
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
                type.typeId() != Type.TypeID.DECIMAL && type.typeId() != Type.TypeID.FLOAT;
            default -> !stored.unsigned();
        };
        return stored.type().equals(type)
                && sameUnit
                && sameForm
                && (field.isOptional() || leaf.definition() == 0)
                && chunk.encodings.stream().allMatch(encoding -> ENCODINGS.contains(encoding.name()));
    }

    void read(Column column, int rows) throws IOException {
        if (levels.length < rows) {
            levels = new int[rows];
            ids = new int[rows];
        }
        for (int wanted = rows; wanted > 0; ) {
            if (leftInPage == 0) {
                beginPage();
            }
            int count = Math.min(wanted, leftInPage);
            if (levelDecoder == null) {
                appendValues(column, count);
            } else {
                levelDecoder.read(levels, count);
                appendRuns(column, count);
            }
            leftInPage -= count;
            wanted -= count;
        }
    }

    private void appendRuns(Column column, int count) {
        int row = 0;
        while (row < count) {
            int first = row;
            while (row < count && levels[row] != 0) {
                row++;
            }
            appendValues(column, row - first);
            for (; row < count && levels[row] == 0; row++) {
                column.appendNull();
            }
        }
    }

    private void appendValues(Column column, int count) {
        if (idDecoder == null) {
            appendPlain(column, count);
            return;
        }
        idDecoder.read(ids, count);
        for (int i = 0; i < count; i++) {
            Objects.checkIndex(ids[i], dictionary.size());
        }
        column.appendRows(dictionary, ids, 0, count);
    }

    private void appendPlain(Column column, int count) {
        if (column instanceof BytesColumn bytes) {
            appendBytes(bytes, count);
        } else if (column instanceof LongColumn longs) {
            appendLongs(longs, count);
        } else if (column instanceof IntColumn ints) {
            for (int i = 0; i < count; i++) {
                ints.append(page.getInt());
            }
        } else if (column instanceof DoubleColumn doubles) {
            for (int i = 0; i < count; i++) {
                doubles.append(page.getDouble());
            }
        } else if (column instanceof FloatColumn floats) {
            for (int i = 0; i < count; i++) {
                floats.append(page.getFloat());
            }
        } else {
            appendBooleans((BooleanColumn) column, count);
        }
    }

    private void appendLongs(LongColumn column, int count) {
        // A short decimal is stored in four bytes.
        boolean narrow = element.type == org.apache.parquet.format.Type.INT32;
        for (int i = 0; i < count; i++) {
            column.append(narrow ? page.getInt() : page.getLong());
        }
    }

    private void appendBooleans(BooleanColumn column, int count) {
        for (int i = 0; i < count; i++, nextBoolean++) {
            column.append(((page.get(page.position() + (int) (nextBoolean >>> 3)) >> (nextBoolean & 7)) & 1) == 1);
        }
    }

    private void appendBytes(BytesColumn column, int count) {
        boolean fixed = element.type == org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
        boolean text = column.type().typeId() == Type.TypeID.STRING;
        byte[] bytes = page.array();
        for (int i = 0; i < count; i++) {
            int length = fixed ? element.type_length : page.getInt();
            int from = page.arrayOffset() + Objects.checkFromIndexSize(page.position(), length, page.limit());
            if (text && Utf8.validUntil(bytes, from, from + length) != from + length) {
                throw new BadRecordException("field '" + element.name + "' is " + Utf8.quote(bytes, from, from + length)
                        + ", which is not valid UTF-8");
            }
            column.append(bytes, from, length);
            page.position(page.position() + length);
        }
    }

    private void beginPage() throws IOException {
        DataPage next = pages.readPage();
        Encoding encoding;
        if (next instanceof DataPageV2 version2) {
            ByteBuffer levelBytes = buffer(version2.getDefinitionLevels());
            levelDecoder = optional ? new RunLengthDecoder(levelBytes, levelBytes.remaining(), 1) : null;
            page = buffer(version2.getData());
            encoding = version2.getDataEncoding();
        } else {
            DataPageV1 version1 = (DataPageV1) next;
            if (optional && version1.getDlEncoding() != Encoding.RLE) {
                throw new UnsupportedOperationException("its levels are encoded as " + version1.getDlEncoding());
            }
            page = buffer(version1.getBytes());
            levelDecoder = optional ? new RunLengthDecoder(page, page.getInt(), 1) : null;
            encoding = version1.getValueEncoding();
        }
        leftInPage = next.getValueCount();
        nextBoolean = 0;
        // A page of nulls may have no values at all.
        if (encoding == Encoding.PLAIN || !page.hasRemaining()) {
            idDecoder = null;
        } else if (encoding.usesDictionary()) {
            int width = page.get();
            idDecoder = new RunLengthDecoder(page, page.remaining(), width);
        } else if (encoding == Encoding.RLE && dictionary instanceof BooleanColumn) {
            idDecoder = new RunLengthDecoder(page, page.getInt(), 1);
        } else {
            throw new IOException("a page is encoded as " + encoding + ", which the footer does not list");
        }
    }

    private static ByteBuffer buffer(BytesInput bytes) throws IOException {
        if (bytes.size() == 0) {
            return ByteBuffer.allocate(0);
        }
        try (ByteBufferInputStream input = bytes.toInputStream()) {
            return input.slice(input.available()).order(ByteOrder.LITTLE_ENDIAN);
        }
    }
}
