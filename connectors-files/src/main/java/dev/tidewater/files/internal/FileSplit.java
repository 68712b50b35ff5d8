package dev.tidewater.files.internal;

import dev.tidewater.spi.Split;

/** One version of one file. Its offsets are its format's. */
record FileSplit(String id, StoredFile file, boolean isDivisible) implements Split {}
