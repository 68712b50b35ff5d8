package dev.tidewater.flink.internal.flow;

import dev.tidewater.spi.engine.Assignment;
import java.io.Serializable;
import org.apache.flink.api.connector.source.SourceSplit;

/** What is left to read of a split. */
record FlowSplit(Assignment work) implements SourceSplit, Serializable {
    @Override
    public String splitId() {
        return work.split();
    }
}
