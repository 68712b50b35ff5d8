package dev.tidewater.spark.internal;

import dev.tidewater.Sink;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.types.StructType;

/** A pipeline's sink, as Spark sees it: tasks that each send one message, and a commit of them all on the driver. */
public final class SinkTable implements SupportsWrite {
    private final Sink sink;
    private final StructType schema;
    private final Writers writers;
    private final Committer committer;

    /** Opens a writer on an executor. */
    public interface Writers extends DataWriterFactory, StreamingDataWriterFactory {
        DataWriter<InternalRow> open();

        @Override
        default DataWriter<InternalRow> createWriter(int partition, long task) {
            return open();
        }

        @Override
        default DataWriter<InternalRow> createWriter(int partition, long task, long epoch) {
            return open();
        }
    }

    /** Commits on the driver. */
    public interface Committer {
        /** A batch has no query id that lasts, and is epoch 0. */
        void commit(String queryId, long epoch, List<byte[]> messages);
    }

    /** What a writer sends: a {@linkplain Packed packed} value. */
    public static final class Message implements WriterCommitMessage {
        private static final long serialVersionUID = 1L;

        private final byte[] packed;

        public Message(byte[] packed) {
            this.packed = packed;
        }
    }

    public SinkTable(Sink sink, StructType schema, Writers writers, Committer committer) {
        this.sink = sink;
        this.schema = schema;
        this.writers = writers;
        this.committer = committer;
    }

    @Override
    public String name() {
        return sink.toString();
    }

    @Override
    @SuppressWarnings("deprecation") // Still abstract.
    public StructType schema() {
        return schema;
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.BATCH_WRITE, TableCapability.STREAMING_WRITE, TableCapability.ACCEPT_ANY_SCHEMA);
    }

    @Override
    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
        return new WriteBuilder() {
            @Override
            public Write build() {
                return new Writing(info.queryId());
            }
        };
    }

    @Override
    public String toString() {
        return name();
    }

    private final class Writing implements Write, BatchWrite, StreamingWrite {
        private final String queryId;

        Writing(String queryId) {
            this.queryId = queryId;
        }

        @Override
        public BatchWrite toBatch() {
            return this;
        }

        @Override
        public StreamingWrite toStreaming() {
            return this;
        }

        @Override
        public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
            return writers;
        }

        @Override
        public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo info) {
            return writers;
        }

        // A task makes nothing visible, so any number of its attempts may finish.
        @Override
        public boolean useCommitCoordinator() {
            return false;
        }

        @Override
        public void commit(WriterCommitMessage[] messages) {
            commit(0, messages);
        }

        @Override
        public void commit(long epoch, WriterCommitMessage[] messages) {
            committer.commit(
                    queryId,
                    epoch,
                    Arrays.stream(messages)
                            .map(message -> ((Message) message).packed)
                            .toList());
        }

        // Spark also aborts after a commit that threw, which may have landed all the same. So nothing is deleted.
        @Override
        public void abort(WriterCommitMessage[] messages) {}

        @Override
        public void abort(long epoch, WriterCommitMessage[] messages) {}

        @Override
        public String toString() {
            return name();
        }
    }
}
