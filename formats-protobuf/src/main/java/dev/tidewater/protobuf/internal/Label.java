package dev.tidewater.protobuf.internal;

/** How often a field comes, and what it means when it does not. */
enum Label {
    /** When absent it has its type's zero value, as a plain proto3 scalar does. */
    IMPLICIT,
    /** When absent it is null, or has its declared default. */
    OPTIONAL,
    REQUIRED,
    /** Written one element after another. Either form is read. */
    REPEATED,
    /** Written as one run, if its elements are numbers. Either form is read. */
    PACKED;

    boolean repeats() {
        return this == REPEATED || this == PACKED;
    }
}
