package dev.tidewater.protobuf.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.column.BytesColumn;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads an enum as its name. A number without a name is kept as its digits, which no name can be. */
final class EnumReader implements ValueReader {
    private final Place place;
    private final BytesColumn column;
    private final int[] numbers;
    private final byte[][] names;

    EnumReader(EnumType type, Place place, BytesColumn column) {
        this.place = place;
        this.column = column;
        SortedMap<Integer, byte[]> byNumber = new TreeMap<>();
        type.numbers().forEach((name, number) -> byNumber.putIfAbsent(number, name.getBytes(UTF_8)));
        this.numbers = byNumber.keySet().stream().mapToInt(Integer::intValue).toArray();
        this.names = byNumber.values().toArray(byte[][]::new);
    }

    @Override
    public void append(byte[] bytes, long bits) {
        int number = ScalarReader.int32(bits, place);
        // Most enums count up from zero.
        boolean dense = number >= 0 && number < numbers.length && numbers[number] == number;
        int index = dense ? number : Arrays.binarySearch(numbers, number);
        byte[] name = index >= 0 ? names[index] : Integer.toString(number).getBytes(UTF_8);
        column.append(name, 0, name.length);
    }
}
