package dev.tidewater.benchmarks.consumer;

import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types.StructType;

/** Parses messages with protoc's generated class, into one generic record that it fills again and again. */
final class ProtobufRecords {
    private final Record record;

    ProtobufRecords(StructType rowType) {
        this.record = GenericRecord.create(rowType);
    }

    Record record(byte[] message) throws IOException {
        Event event = Event.parseFrom(message);
        Instant time =
                Instant.ofEpochSecond(event.getTs().getSeconds(), event.getTs().getNanos());
        record.set(0, event.getEventId());
        record.set(1, time.atOffset(ZoneOffset.UTC));
        record.set(2, event.getUserId());
        record.set(3, event.getEventType());
        record.set(4, event.getUrl());
        record.set(5, event.hasReferrer() ? event.getReferrer() : null);
        record.set(6, event.getCountry());
        record.set(7, event.getDevice());
        record.set(8, event.getAmount());
        record.set(9, event.getQuantity());
        record.set(10, event.getDurationMs());
        record.set(11, event.getLoggedIn());
        return record;
    }
}
