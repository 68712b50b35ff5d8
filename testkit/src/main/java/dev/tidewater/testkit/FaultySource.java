package dev.tidewater.testkit;

import dev.tidewater.Source;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;

/** A source that reports each {@link Step} to its faults. */
record FaultySource(Source source, Faults faults) implements Source {
    @Override
    public Schema schema() {
        return source.schema();
    }

    @Override
    public SplitEnumerator openEnumerator() {
        faults.reach(Step.OPEN_ENUMERATOR);
        return new Enumerator(source.openEnumerator(), faults);
    }

    @Override
    public SplitReader openReader() {
        faults.reach(Step.OPEN_READER);
        return new Reader(source.openReader(), faults);
    }

    @Override
    public SourcePosition compact(SourcePosition position) {
        return source.compact(position);
    }

    @Override
    public boolean mayLoseRecords() {
        return source.mayLoseRecords();
    }

    @Override
    public String toString() {
        return source.toString();
    }

    private record Enumerator(SplitEnumerator enumerator, Faults faults) implements SplitEnumerator {
        @Override
        public Discovery discover(Optional<SourcePosition> stored) {
            faults.reach(Step.DISCOVER);
            return enumerator.discover(stored);
        }

        @Override
        public Discovery discoverMore(SourcePosition claimed) {
            faults.reach(Step.DISCOVER);
            return enumerator.discoverMore(claimed);
        }

        @Override
        public void close() {
            enumerator.close();
        }
    }

    private record Reader(SplitReader reader, Faults faults) implements SplitReader {
        @Override
        public void assign(List<SplitRange> ranges) {
            reader.assign(ranges);
        }

        @Override
        public void poll(Duration timeout, Output output) {
            reader.poll(timeout, output);
            faults.reach(Step.READ);
        }

        @Override
        public void close() {
            reader.close();
        }
    }
}
