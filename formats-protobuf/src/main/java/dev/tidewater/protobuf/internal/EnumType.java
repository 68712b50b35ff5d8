package dev.tidewater.protobuf.internal;

import java.io.Serializable;
import java.util.Map;

/** An enum's numbers by name, in the order of their declaration. Of two names for a number, the first is read. */
record EnumType(String name, Map<String, Integer> numbers) implements Serializable {
    /**
     * Returns the number that a name stands for, or that the text spells.
     *
     * @throws NumberFormatException if it is neither
     */
    int numberOf(String text) {
        Integer number = numbers.get(text);
        return number != null ? number : Integer.parseInt(text);
    }
}
