package dev.tidewater.benchmarks.consumer;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidewater.benchmarks.contender.Catalogs;
import dev.tidewater.benchmarks.contender.Job;
import dev.tidewater.benchmarks.contender.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.FileWriterFactory;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.io.PartitionedFanoutWriter;
import org.apache.iceberg.io.TaskWriter;
import org.apache.iceberg.io.UnpartitionedWriter;
import org.apache.iceberg.types.Types.StructType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * The loop that one would write without a framework: a thread per core, Jackson's tree or Protobuf's generated class, and Iceberg's generic Parquet
 * writer. It stores no position, so it does less than the others.
 */
public final class LoopIngest {
    private static final long FILE_SIZE = TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT;

    private final Decoder decoder;
    private final Table table;
    private final StructType rowType;
    private final OutputFileFactory files;
    private TaskWriter<Record> writer;
    private long lastCommit = System.nanoTime();

    private interface Decoder {
        Record decode(byte[] message) throws IOException;
    }

    private LoopIngest(Job job, Table table, int core) {
        this.table = table;
        this.rowType = table.schema().asStruct();
        this.decoder = job == Job.PROTOBUF_TO_ICEBERG ? new ProtobufRecords(rowType)::record : json(rowType);
        this.files = OutputFileFactory.builderFor(table, core, 0).build();
        this.writer = newWriter();
    }

    /** Takes a {@link Workload}. */
    public static void main(String[] args) {
        Workload workload = Workload.fromArguments(args);
        Table table = Catalogs.open(workload.directory()).loadTable(Catalogs.TABLE);
        Consumers.onEachCore(core -> {
            LoopIngest loop = new LoopIngest(workload.job(), table, core);
            Consumers.read(workload, core, new ByteArrayDeserializer(), loop::write);
            loop.commit();
        });
        System.exit(0);
    }

    private static Decoder json(StructType rowType) {
        ObjectMapper json = new ObjectMapper();
        JsonRecords records = new JsonRecords();
        return message -> records.record(rowType, json.readTree(message));
    }

    private void write(ConsumerRecords<byte[], byte[]> messages) {
        try {
            for (ConsumerRecord<byte[], byte[]> message : messages) {
                writer.write(decoder.decode(message.value()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (System.nanoTime() - lastCommit >= Workload.COMMIT_INTERVAL.toNanos()) {
            commit();
        }
    }

    private void commit() {
        DataFile[] written;
        try {
            written = writer.dataFiles();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // Taking turns is cheaper than losing a race for the table and backing off.
        synchronized (table) {
            AppendFiles append = table.newFastAppend();
            Arrays.stream(written).forEach(append::appendFile);
            append.commit();
        }
        writer = newWriter();
        lastCommit = System.nanoTime();
    }

    private TaskWriter<Record> newWriter() {
        FileWriterFactory<Record> writers = new GenericFileWriterFactory.Builder(table).build();
        if (table.spec().isUnpartitioned()) {
            return new UnpartitionedWriter<>(table.spec(), FileFormat.PARQUET, writers, files, table.io(), FILE_SIZE);
        }
        PartitionKey key = new PartitionKey(table.spec(), table.schema());
        InternalRecordWrapper wrapper = new InternalRecordWrapper(rowType);
        return new PartitionedFanoutWriter<>(table.spec(), FileFormat.PARQUET, writers, files, table.io(), FILE_SIZE) {
            @Override
            protected PartitionKey partition(Record row) {
                key.partition(wrapper.wrap(row));
                return key;
            }
        };
    }
}
