package dev.tidewater.spi;

import org.jspecify.annotations.Nullable;

/** A named value beside a message. */
@SuppressWarnings("ArrayRecordComponent")
public record Header(String name, byte @Nullable [] value) {}
