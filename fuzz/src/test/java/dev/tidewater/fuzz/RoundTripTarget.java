package dev.tidewater.fuzz;

import dev.tidewater.Format;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A format of messages with a fixed schema. What it has read must be the same after it is written and read again. */
final class RoundTripTarget implements Target {
    private final Format format;
    private final Encoder encoder;
    private final List<byte[]> seeds;

    RoundTripTarget(Format format, List<byte[]> seeds) {
        this.format = format;
        this.encoder = format.encoder(format.schema());
        this.seeds = seeds;
    }

    @Override
    public List<byte[]> seeds() {
        return seeds;
    }

    @Override
    public boolean check(byte[] input) {
        // A decoder predicts from earlier messages, so each input gets a new one that has seen the same.
        Decoder decoder = format.decoder();
        decoder.decode(seeds.get(0), 0, seeds.get(0).length);
        Optional<List<Object>> row = Rows.decode(decoder, input);
        if (row.isPresent()) {
            BytesColumn written = encoder.encode(Rows.batch(format.schema(), decoder.columns()));
            byte[] message = Arrays.copyOfRange(written.bytes(), written.start(0), written.end(0));
            Target.requireEqual(Rows.decode(decoder, message), row, "Writing and reading again");
        }
        return row.isPresent();
    }

    @Override
    public String toString() {
        return format.toString();
    }
}
