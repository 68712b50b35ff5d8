package dev.tidewater.kafka.internal.fetch;

/** Where a broker listens. */
record Address(String host, int port) {
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
