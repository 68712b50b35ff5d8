package dev.tidewater.protobuf.internal;

import dev.tidewater.BadRecordException;

/** Where a value lies in its message, for errors. */
record Place(String path) {
    static final Place MESSAGE = new Place("");

    Place child(String name) {
        return new Place(path.isEmpty() ? name : path + "." + name);
    }

    /** Takes words that read on after "field 'x' is ". */
    BadRecordException is(String what) {
        return new BadRecordException(this + " is " + what);
    }

    @Override
    public String toString() {
        return path.isEmpty() ? "the message" : "field '" + path + "'";
    }
}
