package dev.tidewater.files.internal;

import java.util.Arrays;
import java.util.stream.Collectors;

/** Numbers as a position stores them: unsigned, in base 36, with points between. */
final class Numbers {
    private Numbers() {}

    static String join(long... numbers) {
        return Arrays.stream(numbers)
                .mapToObj(number -> Long.toUnsignedString(number, Character.MAX_RADIX))
                .collect(Collectors.joining("."));
    }

    static long[] parse(String text) {
        return Arrays.stream(text.split("\\.", -1))
                .filter(number -> !number.isEmpty())
                .mapToLong(number -> Long.parseUnsignedLong(number, Character.MAX_RADIX))
                .toArray();
    }
}
