package dev.tidewater.benchmarks;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.Messages;
import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.benchmarks.data.TextSum;
import dev.tidewater.local.Directories;
import dev.tidewater.local.LocalKafka;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The same generated rows as a topic, as files and as a table. Each is made on first use and kept in the broker's
 * {@code directory}, with a receipt that holds its checksum.
 */
record Inputs(LocalKafka kafka, Path directory, Shape shape, long messages) {
    /** The partitions of a topic, and the files of a folder. */
    static final int PARTS = 4;

    private static final int FINGERPRINTED_MESSAGES = 100;
    private static final Map<String, Object> PRODUCER_CONFIG =
            Map.of("compression.type", "lz4", "batch.size", 256 << 10, "linger.ms", 100);

    /** A topic's name or a folder's path, and the checksum that a copy must have. */
    record Input(String location, Checksum checksum) {}

    /** Fills an empty folder, and returns the checksum of what it put there. */
    interface Filler {
        Checksum fill(Path folder) throws Exception;
    }

    Input topic() throws Exception {
        String name = name();
        return new Input(name, once(name, () -> {
            if (kafka.admin().listTopics().names().get().contains(name)) {
                kafka.admin().deleteTopics(List.of(name)).all().get();
            }
            kafka.createTopic(name, PARTS);
            return sumOfParts(part -> produce(name, part));
        }));
    }

    /** The same topic, with the checksum of its messages' bytes. */
    Input topicAsText() throws Exception {
        return new Input(topic().location(), once(name() + "-text", () -> sumOfParts(this::sumText)));
    }

    Input jsonFiles() throws Exception {
        return folder("json", folder -> sumOfParts(part -> write(folder, part, ".jsonl", List.of(), Messages::next)));
    }

    Input csvFiles() throws Exception {
        List<String> header = List.of(shape.csvHeader());
        return folder("csv", folder -> sumOfParts(part -> write(folder, part, ".csv", header, Messages::nextAsCsv)));
    }

    /** A folder, which is also read once, so that the first contender does not pay for a cold page cache. */
    Input folder(String kind, Filler filler) throws Exception {
        String name = name() + "-" + kind;
        Path folder = directory.resolve(name).toAbsolutePath();
        Checksum checksum = once(name, () -> {
            Directories.delete(folder);
            return filler.fill(Files.createDirectories(folder));
        });
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                Files.copy(file, OutputStream.nullOutputStream());
            }
        }
        return new Input(folder.toString(), checksum);
    }

    private Checksum once(String name, Callable<Checksum> make) throws Exception {
        Path receipt = directory.resolve(name + ".checksum");
        if (Files.notExists(receipt)) {
            Files.writeString(receipt, Long.toString(make.call().hashSum()));
        }
        return new Checksum(messages, Long.parseLong(Files.readString(receipt)));
    }

    /** Changes with the shape's generator, so that kept messages are not taken for a newer shape's. */
    private String name() {
        Messages sample = new Messages(shape, 0);
        CRC32 crc = new CRC32();
        for (int i = 0; i < FINGERPRINTED_MESSAGES; i++) {
            crc.update(sample.next());
        }
        return shape + "-" + messages + "-" + Long.toHexString(crc.getValue());
    }

    private static Checksum sumOfParts(IntFunction<Checksum> part) {
        return IntStream.range(0, PARTS).parallel().mapToObj(part).reduce(Checksum.EMPTY, Checksum::plus);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps any failure.
    private Checksum produce(String topic, int part) {
        Messages rows = new Messages(shape, part);
        AtomicReference<Exception> failure = new AtomicReference<>();
        Callback keepFailure = (metadata, exception) -> failure.compareAndSet(null, exception);
        try (Producer<byte[], byte[]> producer = kafka.newProducer(PRODUCER_CONFIG)) {
            for (long i = part; i < messages && failure.get() == null; i += PARTS) {
                producer.send(new ProducerRecord<>(topic, part, null, rows.next()), keepFailure);
            }
        }
        if (failure.get() != null) {
            throw new IllegalStateException("Cannot fill " + topic + "-" + part, failure.get());
        }
        return rows.checksum();
    }

    private Checksum sumText(int part) {
        Messages rows = new Messages(shape, part);
        TextSum sum = new TextSum();
        for (long i = part; i < messages; i += PARTS) {
            sum.add(ByteBuffer.wrap(rows.next()));
        }
        return sum.total();
    }

    private Checksum write(Path folder, int part, String suffix, List<String> header, Function<Messages, byte[]> line) {
        Messages rows = new Messages(shape, part);
        Path file = folder.resolve("part-" + part + suffix);
        try (OutputStream out =
                new BufferedOutputStream(Files.newOutputStream(Files.write(file, header), APPEND), 1 << 20)) {
            for (long i = part; i < messages; i += PARTS) {
                out.write(line.apply(rows));
                out.write('\n');
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows.checksum();
    }
}
