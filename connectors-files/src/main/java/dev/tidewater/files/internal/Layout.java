package dev.tidewater.files.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.UUID;

/** Where one pipeline keeps its own things in a sink's folder. Readers of data leave out names that start with a dot. */
record Layout(String home) implements Serializable {
    static final String IDENTITY = ".tidewater/id";

    /** The name is hashed, because it may hold any character, and a disk may ignore letter case. */
    static Layout of(String pipeline) {
        return new Layout(".tidewater/" + UUID.nameUUIDFromBytes(pipeline.getBytes(UTF_8)));
    }

    String commits() {
        return home + "/commits";
    }

    String staging() {
        return home + "/staged";
    }

    String staged(String id) {
        return staging() + "/" + id;
    }
}
