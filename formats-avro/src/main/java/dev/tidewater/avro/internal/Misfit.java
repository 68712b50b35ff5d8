package dev.tidewater.avro.internal;

/** A value that cannot be read or written. It gathers its field's path on the way out, so success costs nothing. */
final class Misfit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private String path = "";

    /** Takes words that read on after the field's name, such as {@code is cut short}. */
    Misfit(String predicate) {
        super(predicate, null, false, false);
    }

    Misfit within(String field) {
        path = path.isEmpty() ? field : field + "." + path;
        return this;
    }

    String reason() {
        return (path.isEmpty() ? "the message " : "field '" + path + "' ") + getMessage();
    }
}
