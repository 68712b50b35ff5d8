package dev.tidewater.testkit;

import dev.tidewater.Engine;

/** What an engine may lack. It must then refuse at start, and {@link EngineSuite} asserts that it does. */
public enum Capability {
    /** {@link Engine#start}. An engine without it only runs what is there now. */
    STREAMS
}
