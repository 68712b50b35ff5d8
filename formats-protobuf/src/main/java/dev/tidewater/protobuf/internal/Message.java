package dev.tidewater.protobuf.internal;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** A message's fields. Types may lead back to themselves, so {@link Definitions} adds the fields afterwards. */
public final class Message implements Serializable {
    private static final long serialVersionUID = 1L;

    final String name;
    final boolean isMapEntry;
    /** In the order of their declaration. */
    final List<Field> fields = new ArrayList<>();

    Message(String name, boolean isMapEntry) {
        this.name = name;
        this.isMapEntry = isMapEntry;
    }

    @Override
    public String toString() {
        return name;
    }
}
