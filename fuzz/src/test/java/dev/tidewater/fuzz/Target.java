package dev.tidewater.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A parser, or one way to set it up, with what must hold for any input. */
interface Target {
    /** Valid inputs from which the fuzzer starts. */
    List<byte[]> seeds();

    /**
     * Throws if the parser fails in any way but its documented refusal, or disagrees with its oracle.
     *
     * @return whether the parser accepted the input
     */
    boolean check(byte[] input) throws Exception;

    /** Takes text with single quotes for double ones. */
    static List<byte[]> quoted(String... texts) {
        return Arrays.stream(texts)
                .map(text -> text.replace('\'', '"').getBytes(UTF_8))
                .toList();
    }

    static void require(boolean rule, String what) {
        if (!rule) {
            throw new AssertionError("It is not so that " + what);
        }
    }

    static void requireEqual(Object actual, Object expected, String what) {
        if (!Objects.equals(actual, expected)) {
            throw new AssertionError(what + " gives " + actual + ", and not " + expected);
        }
    }
}
