package dev.tidewater.benchmarks;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.tidewater.benchmarks.data.BadMessages;
import dev.tidewater.benchmarks.data.BinaryEvents;
import dev.tidewater.benchmarks.data.Changes;
import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.LoadLines;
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
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The same generated rows as topics, as files and as a table. Each is made on first use and kept in the broker's
 * {@code directory}, with a receipt that holds its checksum. Each is also read, so that no contender pays for a cold
 * page cache.
 */
record Inputs(LocalKafka kafka, Path directory, Shape shape, long messages) {
    /** The partitions of a topic, and the files of a folder. */
    static final int PARTS = 4;

    private static final String KEPT = "-kept";
    private static final int FINGERPRINTED_MESSAGES = 100;
    private static final Map<String, Object> PRODUCER_CONFIG =
            Map.of("compression.type", "lz4", "batch.size", 256 << 10, "linger.ms", 100);

    /** A topic's name or a folder's path, and the checksum that a copy must have. */
    record Input(String location, Checksum checksum) {}

    /** Fills an empty folder, and returns the checksum of what it put there. */
    interface Filler {
        Checksum fill(Path folder) throws Exception;
    }

    /** One part's messages, by their offsets, and then the checksum that a copy of them must have. */
    private record Part(LongFunction<byte[]> messages, Supplier<Checksum> checksum) {}

    /** Making it also leaves the receipt of {@link #filteredTopic()}, which saves a second pass. */
    Input topic() throws Exception {
        List<Messages> parts = IntStream.range(0, PARTS)
                .mapToObj(part -> new Messages(shape, part))
                .toList();
        Input topic = topic(name(), part -> new Part(offset -> parts.get(part).next(), parts.get(part)::checksum));
        Checksum kept = sumOfParts(part -> parts.get(part).checksumOfKept());
        if (kept.rows() > 0) {
            kept.save(receipt(name() + KEPT));
        }
        return topic;
    }

    /** The same topic, with the checksum of the rows that pass the filter. */
    Input filteredTopic() throws Exception {
        if (Files.notExists(receipt(name() + KEPT))) {
            Files.deleteIfExists(receipt(name()));
        }
        return new Input(topic().location(), Checksum.load(receipt(name() + KEPT)));
    }

    /** Avro, behind the zero and the schema's id that a registry's clients put first. */
    Input framedAvroTopic(int id) throws Exception {
        return topic(name() + "-avro-id-" + id, encoded(rows -> {
            byte[] datum = BinaryEvents.nextAsAvro(rows);
            return ByteBuffer.allocate(1 + Integer.BYTES + datum.length)
                    .put((byte) 0)
                    .putInt(id)
                    .put(datum)
                    .array();
        }));
    }

    Input avroTopic() throws Exception {
        return topic(name() + "-avro", encoded(BinaryEvents::nextAsAvro));
    }

    Input protobufTopic() throws Exception {
        return topic(name() + "-protobuf", encoded(BinaryEvents::nextAsProtobuf));
    }

    /** The checksum is that of the good messages. */
    Input topicWithBadMessages() throws Exception {
        return topic(name() + "-bad", part -> {
            Messages good = new Messages(shape, part);
            BadMessages bad = new BadMessages(shape, part);
            return new Part(offset -> BadMessages.isAt(offset) ? bad.next(offset) : good.next(), good::checksum);
        });
    }

    /** The checksum of the dead letters of {@link #topicWithBadMessages()}. */
    Checksum deadLetters() throws Exception {
        return once(
                name() + "-letters",
                () -> sumOfParts(part -> {
                    BadMessages bad = new BadMessages(shape, part);
                    LongStream.range(0, share(messages, part))
                            .filter(BadMessages::isAt)
                            .forEach(bad::next);
                    return bad.checksum();
                }));
    }

    /** The checksum is that of each key's last row. */
    Input changesTopic(long keys) throws Exception {
        return changes(name() + "-keys-" + keys, keys, Changes::next);
    }

    Input debeziumTopic(long keys) throws Exception {
        return changes(name() + "-debezium-" + keys, keys, Changes::nextAsDebezium);
    }

    private Input changes(String name, long keys, Function<Changes, byte[]> next) throws Exception {
        return topic(name, part -> {
            Changes changes = new Changes(shape, part, PARTS, share(messages, part), (int) share(keys, part));
            return new Part(offset -> next.apply(changes), changes::checksum);
        });
    }

    /** The same topic, with the checksum of its messages' bytes. */
    Input topicAsText() throws Exception {
        return new Input(topic().location(), once(name() + "-text", () -> sumOfParts(this::sumText)));
    }

    Input jsonFiles() throws Exception {
        return files("json", ".jsonl", List.of(), encoded(Messages::next));
    }

    Input csvFiles() throws Exception {
        return files("csv", ".csv", List.of(shape.csvHeader()), encoded(Messages::nextAsCsv));
    }

    /** Files for {@code LOAD DATA}, with the checksum that a table in SingleStore must have. */
    Input loadFiles() throws Exception {
        return files("load", ".tsv", List.of(), part -> {
            LoadLines lines = new LoadLines(shape, part);
            return new Part(offset -> lines.next(), lines::checksum);
        });
    }

    /** A folder of this kind. */
    Input folder(String kind, Filler filler) throws Exception {
        String name = name() + "-" + kind;
        Path folder = directory.resolve(name).toAbsolutePath();
        Checksum checksum = once(name, () -> {
            Directories.delete(folder);
            return filler.fill(Files.createDirectories(folder));
        });
        readOnce(folder, "");
        return new Input(folder.toString(), checksum);
    }

    private static void readOnce(Path folder, String suffix) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(path -> path.toString().endsWith(suffix) && Files.isRegularFile(path))
                    .toList()) {
                Files.copy(file, OutputStream.nullOutputStream());
            }
        }
    }

    private Input topic(String name, IntFunction<Part> parts) throws Exception {
        Checksum checksum = once(name, () -> {
            if (kafka.admin().listTopics().names().get().contains(name)) {
                kafka.admin().deleteTopics(List.of(name)).all().get();
            }
            kafka.createTopic(name, PARTS);
            return sumOfParts(part -> produce(name, part, parts.apply(part)));
        });
        for (int part = 0; part < PARTS; part++) {
            readOnce(directory.resolve("data").resolve(name + "-" + part), ".log");
        }
        return new Input(name, checksum);
    }

    private Input files(String kind, String suffix, List<String> header, IntFunction<Part> parts) throws Exception {
        return folder(
                kind,
                folder -> sumOfParts(
                        part -> write(folder.resolve("part-" + part + suffix), header, part, parts.apply(part))));
    }

    private IntFunction<Part> encoded(Function<Messages, byte[]> next) {
        return part -> {
            Messages rows = new Messages(shape, part);
            return new Part(offset -> next.apply(rows), rows::checksum);
        };
    }

    private static long share(long total, int part) {
        return (total + PARTS - 1 - part) / PARTS;
    }

    private Checksum once(String name, Callable<Checksum> make) throws Exception {
        Path receipt = receipt(name);
        if (Files.notExists(receipt)) {
            make.call().save(receipt);
            Cost.flushDisks();
        }
        return Checksum.load(receipt);
    }

    private Path receipt(String name) {
        return directory.resolve(name + ".sum");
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
    private Checksum produce(String topic, int part, Part rows) {
        AtomicReference<Exception> failure = new AtomicReference<>();
        Callback keepFailure = (metadata, exception) -> failure.compareAndSet(null, exception);
        try (Producer<byte[], byte[]> producer = kafka.newProducer(PRODUCER_CONFIG)) {
            for (long offset = 0; offset < share(messages, part) && failure.get() == null; offset++) {
                producer.send(
                        new ProducerRecord<>(topic, part, null, rows.messages().apply(offset)), keepFailure);
            }
        }
        if (failure.get() != null) {
            throw new IllegalStateException("Cannot fill " + topic + "-" + part, failure.get());
        }
        return rows.checksum().get();
    }

    private Checksum sumText(int part) {
        Messages rows = new Messages(shape, part);
        TextSum sum = new TextSum();
        for (long i = part; i < messages; i += PARTS) {
            sum.add(ByteBuffer.wrap(rows.next()));
        }
        return sum.total();
    }

    private Checksum write(Path file, List<String> header, int part, Part rows) {
        try (OutputStream out =
                new BufferedOutputStream(Files.newOutputStream(Files.write(file, header), APPEND), 1 << 20)) {
            for (long offset = 0; offset < share(messages, part); offset++) {
                out.write(rows.messages().apply(offset));
                out.write('\n');
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows.checksum().get();
    }
}
