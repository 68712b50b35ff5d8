package dev.tidewater.internal.reject;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.Format;
import dev.tidewater.column.Batch;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Envelopes;
import dev.tidewater.spi.OutgrownSchemaException;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.Schema;

/** Decodes the messages in the rows that a reader of a table of dead letters gives. */
final class ReplayReader implements SplitReader {
    private final SplitReader table;
    private final String pipeline;
    private final Schema schema;
    private final Decoder decoder;
    private final LongColumn offsets = new LongColumn();
    private final NavigableMap<Long, Envelope> messages = new TreeMap<>();

    ReplayReader(SplitReader table, String pipeline, Format format) {
        this.table = table;
        this.pipeline = pipeline;
        schema = format.schema();
        decoder = format.decoder();
    }

    @Override
    public void assign(List<SplitRange> ranges) {
        table.assign(ranges);
    }

    @Override
    public void poll(Duration timeout, Output output) {
        table.poll(timeout, new Output() {
            @Override
            public void emit(Batch letters) {
                decode(letters, output);
            }

            @Override
            public void advance(String split, long nextOffset) {
                output.advance(split, nextOffset);
            }

            @Override
            public void count(Counter counter, long amount) {
                output.count(counter, amount);
            }
        });
    }

    @Override
    public void close() {
        table.close();
    }

    private void decode(Batch letters, Output output) {
        String topic = "";
        for (int row = 0; row < letters.size(); row++) {
            StoredLetter letter = new StoredLetter(letters, row);
            if (!letter.isOf(pipeline)) {
                continue;
            }
            // A batch is of one topic.
            if (!letter.topic().equals(topic) || decoder.isFull()) {
                emit(letters.split(), topic, output);
                topic = letter.topic();
            }
            try {
                if (decode(letter)) {
                    offsets.append(letter.offset());
                    messages.put(letter.offset(), letter);
                } else {
                    output.count(Counter.ROWS_READ, 1);
                    output.count(Counter.ROWS_DROPPED, 1);
                }
            } catch (BadRecordException e) {
                output.reject(e.at(letters.split(), letter.offset()), letter.hasPayload() ? letter : null);
            }
        }
        emit(letters.split(), topic, output);
    }

    private boolean decode(StoredLetter letter) {
        if (!letter.hasPayload()) {
            throw new BadRecordException("the dead letter was kept without its payload");
        }
        ByteBuffer value = letter.value();
        try {
            return value == null
                    ? decoder.decodeTombstone(letter)
                    : decoder.decode(value.array(), value.arrayOffset() + value.position(), value.remaining(), letter);
        } catch (OutgrownSchemaException e) {
            throw new BadRecordException(e.getMessage() + ", and a replay's columns are fixed when it starts");
        }
    }

    private void emit(String split, String topic, Output output) {
        if (offsets.size() > 0) {
            Batch rows = new Batch(schema, decoder.columns(), split, offsets);
            if (topic.isEmpty()) {
                output.emit(rows);
            } else {
                output.emit(rows, new Messages(messages));
            }
            output.count(Counter.SKIPPED_FIELDS, decoder.skippedFields());
        }
        decoder.clear();
        offsets.clear();
        messages.clear();
    }

    private record Messages(NavigableMap<Long, Envelope> byOffset) implements Envelopes {
        @Override
        public Envelopes between(long first, long last) {
            return new Messages(byOffset.tailMap(first, true).headMap(last, true));
        }

        @Override
        public Envelopes renumbered(LongColumn offsets, long first) {
            NavigableMap<Long, Envelope> renumbered = new TreeMap<>();
            for (int row = 0; row < offsets.size(); row++) {
                renumbered.put(first + row, byOffset.get(offsets.get(row)));
            }
            return new Messages(renumbered);
        }

        @Override
        public Optional<Envelope> at(long offset) {
            return Optional.ofNullable(byOffset.get(offset));
        }
    }
}
