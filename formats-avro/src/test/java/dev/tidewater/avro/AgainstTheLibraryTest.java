package dev.tidewater.avro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.spi.Decoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.avro.Schema;

/** The Avro library is the oracle. The system property {@code tidewater.avro.rounds} makes each try longer. */
class AgainstTheLibraryTest {
    private static final int ROUNDS = Integer.getInteger("tidewater.avro.rounds", 10);

    @Property(seed = "1", tries = 200)
    void readsWhatItWritesAndWritesWhatItReads(@ForAll long seed) throws IOException {
        RandomAvro random = new RandomAvro(seed);
        Schema schema = random.record(3);
        Avro format = Avro.of(schema.toString());
        Decoder decoder = format.decoder();
        List<Object> expected = new ArrayList<>();
        for (int i = 0; i < ROUNDS; i++) {
            Object datum = random.datum(schema);
            byte[] bytes = Datums.encode(schema, datum, i % 2 == 0);
            byte[] surrounded = new byte[bytes.length + i % 30 + 3];
            Arrays.fill(surrounded, (byte) -1);
            System.arraycopy(bytes, 0, surrounded, 3, bytes.length);
            decoder.decode(surrounded, 3, bytes.length);
            expected.add(RandomAvro.expected(schema, datum));
        }
        assertThat(Datums.rows(decoder.columns())).isEqualTo(expected);

        BytesColumn written = format.encoder(format.schema()).encode(Datums.batch(format.schema(), decoder.columns()));
        for (int i = 0; i < ROUNDS; i++) {
            assertThat(RandomAvro.expected(schema, Datums.decode(schema, Datums.message(written, i))))
                    .isEqualTo(expected.get(i));
        }
    }

    @Property(seed = "2", tries = 100)
    void skipsTheFieldsOutsideAProjection(@ForAll long seed) throws IOException {
        RandomAvro random = new RandomAvro(seed);
        Schema schema = random.record(3);
        Avro format = Avro.of(schema.toString());
        int last = schema.getFields().size() - 1;
        org.apache.iceberg.Schema one =
                new org.apache.iceberg.Schema(format.schema().columns().get(last));
        Object datum = random.datum(schema);

        assertThat(Datums.read(format.projectedTo(one).orElseThrow(), Datums.encode(schema, datum, seed % 2 == 0)))
                .containsExactly(((List<?>) RandomAvro.expected(schema, datum)).subList(last, last + 1));
    }

    @Property(seed = "3", tries = 200)
    void aDamagedMessageIsRefusedWholeOrReadAsTheLibraryReadsIt(@ForAll long seed) throws IOException {
        RandomAvro random = new RandomAvro(seed);
        Random damage = new Random(seed);
        Schema schema = random.record(3);
        Decoder decoder = Avro.of(schema.toString()).decoder();
        List<Object> expected = new ArrayList<>();
        for (int i = 0; i < 3 * ROUNDS; i++) {
            byte[] bytes = Datums.encode(schema, random.datum(schema), damage.nextBoolean());
            bytes[damage.nextInt(bytes.length)] ^= (byte) (1 << damage.nextInt(9));
            bytes = Arrays.copyOf(bytes, damage.nextInt(5) == 0 ? damage.nextInt(bytes.length + 3) : bytes.length);
            try {
                decoder.decode(bytes, 0, bytes.length);
                expected.add(RandomAvro.expected(schema, Datums.decode(schema, bytes)));
            } catch (BadRecordException e) {
                assertThat(decoder.columns()).extracting(Column::size).containsOnly(expected.size());
            }
        }
        assertThat(Datums.rows(decoder.columns())).isEqualTo(expected);
    }
}
