package dev.tidewater.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;

/** A producer whose faults are in the user's terms. One thread uses it. */
final class Sender implements AutoCloseable {
    // Long enough to abort an open transaction, which would otherwise hold up the topic's readers.
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(3);

    private final Connection connection;
    private final String doing;
    private final Producer<byte[], byte[]> producer;
    private boolean inTransaction;

    Sender(Connection connection, String topic, Map<String, String> defaults) {
        this.connection = connection;
        this.doing = "writing to topic '" + topic + "'";
        this.producer = connection.openProducer(defaults);
    }

    /** Opens a producer of transactions, which fences any other of this id and ends what that one left open. */
    static Sender transactional(Connection connection, String topic, String id, Map<String, String> defaults) {
        Map<String, String> all = new HashMap<>(defaults);
        all.put("transactional.id", id);
        Sender sender = new Sender(connection, topic, all);
        try {
            sender.run(sender.producer::initTransactions);
            return sender;
        } catch (RuntimeException e) {
            sender.close();
            throw e;
        }
    }

    /** Whether a transaction has begun, and is not known to be committed. */
    boolean inTransaction() {
        return inTransaction;
    }

    void begin() {
        if (!inTransaction) {
            inTransaction = true;
            run(producer::beginTransaction);
        }
    }

    /** In a transaction, the answer can be ignored: a message that fails makes the commit fail. */
    Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record) {
        try {
            return producer.send(record);
        } catch (KafkaException | IllegalStateException e) {
            throw Faults.ofWriting(connection, doing, e);
        }
    }

    /** Sends records, and returns when the brokers have them all. */
    void sendAndWait(List<ProducerRecord<byte[], byte[]>> records) {
        List<Future<RecordMetadata>> answers = records.stream().map(this::send).toList();
        flush();
        answers.forEach(this::await);
    }

    void await(Future<RecordMetadata> answer) {
        try {
            answer.get();
        } catch (ExecutionException e) {
            throw Faults.ofWriting(connection, doing, e.getCause() == null ? e : e.getCause());
        } catch (InterruptedException e) {
            throw Faults.of(connection, doing, e);
        }
    }

    void flush() {
        run(producer::flush);
    }

    /** Adds these records to the transaction, and commits it. */
    void commit(List<ProducerRecord<byte[], byte[]>> last) {
        begin();
        sendAndWait(last);
        run(producer::commitTransaction);
        inTransaction = false;
    }

    @Override
    public void close() {
        Connection.closeDespiteInterrupt(() -> producer.close(CLOSE_TIMEOUT));
    }

    private void run(Runnable step) {
        try {
            step.run();
        } catch (KafkaException | IllegalStateException e) {
            throw Faults.ofWriting(connection, doing, e);
        }
    }
}
