package dev.tidewater.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.column.MapColumn;
import dev.tidewater.spi.Decoder;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/** Random schemas and messages, against protobuf-java. */
class ProtobufPropertiesTest {
    private static final int TRIES = 150;
    private static final int MESSAGES = Integer.getInteger("protobuf.messages", 10);

    @Property(seed = "1", tries = TRIES, shrinking = ShrinkingMode.OFF)
    void readsAsProtobufDoesInAnyOrderPackedOrNotAndMerged(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        RandomSchema schema = new RandomSchema(random);
        Decoder fromText = Protobuf.of(schema.text.toString(), "M0").decoder();
        Decoder fromDescriptors = Protobuf.of(schema.descriptorSet(), "a.b.M0").decoder();
        for (int i = 0; i < MESSAGES; i++) {
            byte[] bytes = i % 2 == 0 ? schema.message().toByteArray() : jumbled(schema, random);
            List<Object> expected = Oracle.expected(DynamicMessage.parseFrom(schema.root, bytes));
            for (Decoder decoder : List.of(fromText, fromDescriptors)) {
                List<Object> row = Rows.append(decoder, bytes);
                assertThat(Oracle.actual(schema.root, row))
                        .as("%s", schema.text)
                        .isEqualTo(expected);
                assertNoKeyTwice(decoder.columns(), row);
                assertThat(decoder.skippedFields()).isZero();
            }
        }
    }

    @Property(seed = "2", tries = TRIES, shrinking = ShrinkingMode.OFF)
    void writesWhatProtobufReadsAsTheSameMessage(@ForAll long seed) throws Exception {
        RandomSchema schema = new RandomSchema(new Random(seed));
        Protobuf format =
                seed % 2 == 0 ? Protobuf.of(schema.text.toString(), "M0") : Protobuf.of(schema.descriptorSet(), "M0");
        Decoder decoder = format.decoder();
        List<Message> messages = new ArrayList<>();
        for (int i = 0; i < MESSAGES; i++) {
            messages.add(schema.message());
            Rows.append(decoder, messages.get(i).toByteArray());
        }

        List<byte[]> written = Rows.encode(format, format.schema(), decoder.columns());

        for (int i = 0; i < MESSAGES; i++) {
            Message read = DynamicMessage.parseFrom(schema.root, written.get(i));
            assertThat(Oracle.expected(read)).as("%s", schema.text).isEqualTo(Oracle.expected(messages.get(i)));
            // Protobuf does not fix how a map's entries are spelled.
            if (!schema.text.toString().contains("map<")) {
                assertThat(written.get(i)).as("%s", schema.text).isEqualTo(read.toByteArray());
            }
        }
    }

    @Property(seed = "3", tries = TRIES, shrinking = ShrinkingMode.OFF)
    void damagedBytesAreRefusedWithoutATraceOrReadAsProtobufDoes(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        RandomSchema schema = new RandomSchema(random);
        Decoder decoder = Protobuf.of(schema.descriptorSet(), "M0").decoder();
        for (int i = 0; i < MESSAGES; i++) {
            byte[] bytes = damaged(schema.message().toByteArray(), random);
            int before = decoder.columns().get(0).size();
            try {
                List<Object> row = Rows.append(decoder, bytes);
                Message message = DynamicMessage.parseFrom(schema.root, bytes);
                // There, protobuf-java moves an enum's unknown number out of its field.
                if (!schema.text.toString().contains("proto2")) {
                    assertThat(Oracle.actual(schema.root, row)).isEqualTo(Oracle.expected(message));
                    Statistics.collect("compared");
                }
            } catch (BadRecordException e) {
                assertThat(decoder.columns()).extracting(Column::size).containsOnly(before);
                Statistics.collect("refused");
            } catch (InvalidProtocolBufferException e) {
                // The damage is in a value that was replaced, or that is kept as bytes.
                Statistics.collect("unread");
            }
        }
        Statistics.coverage(coverage -> {
            coverage.check("compared").percentage(share -> share > 10);
            coverage.check("refused").percentage(share -> share > 20);
            coverage.check("unread").percentage(share -> share < 15);
        });
    }

    /** The fields of several messages, in any order. */
    private static byte[] jumbled(RandomSchema schema, Random random) throws InvalidProtocolBufferException {
        List<byte[]> fields = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            Message message = DynamicMessage.parseFrom(
                    i == 0 ? schema.root : schema.repacked, schema.message().toByteArray());
            message.getAllFields()
                    .forEach((field, value) -> fields.add(message.newBuilderForType()
                            .setField(field, value)
                            .build()
                            .toByteArray()));
        }
        Collections.shuffle(fields, random);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        fields.forEach(bytes::writeBytes);
        return bytes.toByteArray();
    }

    private static byte[] damaged(byte[] bytes, Random random) {
        if (bytes.length == 0 || random.nextInt(4) == 0) {
            return Arrays.copyOf(bytes, random.nextInt(bytes.length + 1));
        }
        bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
        return bytes;
    }

    private static void assertNoKeyTwice(List<Column> columns, List<Object> row) {
        for (int i = 0; i < row.size(); i++) {
            if (columns.get(i) instanceof MapColumn map) {
                assertThat((Map<?, ?>) row.get(i)).hasSize(map.end(map.size() - 1) - map.start(map.size() - 1));
            }
        }
    }
}
