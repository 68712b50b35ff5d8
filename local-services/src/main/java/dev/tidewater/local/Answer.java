package dev.tidewater.local;

/** An HTTP answer whose body is text. */
record Answer(int status, String body) {
    static final int OK = 200;

    /** An error as the Iceberg REST protocol writes it. */
    static Answer error(int status, String type, String message) {
        String json = "{\"error\":{\"message\":\"%s\",\"type\":\"%s\",\"code\":%s}}";
        return new Answer(status, json.formatted(message, type, status));
    }
}
