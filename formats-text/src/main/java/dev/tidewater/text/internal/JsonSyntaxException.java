package dev.tidewater.text.internal;

/** The text is not JSON. The decoder, which knows where the message starts, makes a bad record of it. */
final class JsonSyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int index;
    /** The innermost declared field that was being read, or empty. */
    String path = "";

    JsonSyntaxException(int index, String problem) {
        super(problem, null, false, false);
        this.index = index;
    }

    JsonSyntaxException in(Field field) {
        path = path.isEmpty() ? field.path : path;
        return this;
    }
}
