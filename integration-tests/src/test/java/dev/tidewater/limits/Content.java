package dev.tidewater.limits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdOutputStream;
import dev.tidewater.local.LocalKafka;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Makes input. A character stands for one byte, so that binary formats can be joined and repeated like text. */
final class Content {
    static final int MIB = 1 << 20;
    /** Just below the limit on a record in a heap of 256 MB. */
    static final int NEARLY = 8 * MIB - 1000;

    private Content() {}

    /** A file, which is compressed if its name says so. */
    static Case.Input file(String name, Supplier<String> content) {
        return site -> write(site, name, content.get(), "", 0);
    }

    /** A small compressed file that has a start, and then a gibibyte of one character. */
    static Case.Input bomb(String name, String start, String character) {
        return site -> write(site, name, start, character.repeat(MIB), 1024);
    }

    static Case.Input messages(Supplier<List<String>> values) {
        return site -> {
            LocalKafka broker = LocalKafka.shared();
            String largest = Integer.toString(16 * MIB);
            broker.createTopic(site.name(), 1, Map.of("max.message.bytes", largest));
            try (Producer<byte[], byte[]> producer = broker.newProducer(Map.of("max.request.size", largest))) {
                List<Future<?>> sent = new ArrayList<>();
                for (String value : values.get()) {
                    sent.add(producer.send(new ProducerRecord<>(site.name(), value.getBytes(ISO_8859_1))));
                }
                for (Future<?> acknowledgement : sent) {
                    acknowledgement.get();
                }
            }
        };
    }

    /** A message between two good ones. */
    static Case.Input between(String good, Supplier<String> message) {
        return messages(() -> List.of(good, message.get(), good));
    }

    static String joined(int count, String separator, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
    }

    static String nested(int depth, String open, String inner, String close) {
        return open.repeat(depth) + inner + close.repeat(depth);
    }

    static String varint(long number) {
        return number >>> 7 == 0 ? "" + (char) number : (char) (number & 0x7F | 0x80) + varint(number >>> 7);
    }

    /** JSON, from text with single quotes. */
    static String json(String text) {
        return text.replace('\'', '"');
    }

    /** Both compressions allow one frame after another, so the repeated part is compressed once. */
    private static void write(Site site, String name, String start, String repeated, int times) throws IOException {
        byte[] frame = packed(name, repeated);
        try (OutputStream out = Files.newOutputStream(site.folder().resolve(name))) {
            out.write(packed(name, start));
            for (int i = 0; i < times; i++) {
                out.write(frame);
            }
        }
    }

    private static byte[] packed(String name, String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = name.endsWith(".gz")
                ? new GZIPOutputStream(bytes)
                : name.endsWith(".zst") ? new ZstdOutputStream(bytes) : bytes) {
            out.write(text.getBytes(ISO_8859_1));
        }
        return bytes.toByteArray();
    }
}
