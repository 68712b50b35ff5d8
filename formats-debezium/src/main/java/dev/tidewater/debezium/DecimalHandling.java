package dev.tidewater.debezium;

/** How a connector writes decimals in quotes: its {@code decimal.handling.mode}. */
public enum DecimalHandling {
    /** As base64 of the unscaled value, which is the connector's default. */
    PRECISE,
    /** As digits. */
    STRING
}
