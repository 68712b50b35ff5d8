package dev.tidewater.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.Format;
import dev.tidewater.PipelineException;
import dev.tidewater.avro.Avro;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.debezium.Debezium;
import dev.tidewater.protobuf.Protobuf;
import dev.tidewater.spi.Decoder;
import dev.tidewater.text.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.Schema;

/** Avro and Protobuf, with the text of their schemas, and Debezium's events. */
final class MessageTargets {
    private static final String AVRO = """
            {"type": "record", "name": "Order", "fields": [
              {"name": "id", "type": "long"},
              {"name": "ok", "type": "boolean"},
              {"name": "x", "type": ["null", "double"], "default": null},
              {"name": "s", "type": ["string", "null"]},
              {"name": "kind", "type": {"type": "enum", "name": "Kind", "symbols": ["A", "B"]}},
              {"name": "at", "type": {"type": "long", "logicalType": "timestamp-micros"}},
              {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 20, "scale": 2}},
              {"name": "m", "type": {"type": "map", "values": "int"}},
              {"name": "items", "type": {"type": "array", "items": {"type": "record", "name": "Item", "fields": [
                {"name": "n", "type": {"type": "array", "items": "int"}}]}}}]}
            """;
    private static final String PROTO = """
            syntax = "proto3";
            package shop;
            import "google/protobuf/timestamp.proto";
            message Order {
              enum Kind { A = 0; B = 1; }
              message Item { repeated sint32 n = 1; }
              int64 id = 1;
              bool ok = 2;
              oneof choice { double x = 3; fixed32 y = 4; }
              optional string s = 5;
              Kind kind = 6;
              google.protobuf.Timestamp at = 7;
              uint64 price = 8; // Past the range of a long.
              map<string, int32> m = 9;
              repeated Item items = 10 [deprecated = true];
            }
            """;
    private static final List<byte[]> ORDERS = Target.quoted(
            "{'id':-7,'ok':true,'x':1.5,'s':'é','kind':'B','at':'2024-03-09T14:25:36.12Z','price':12,"
                    + "'m':{'a':1,'b':-1},'items':[{'n':[1,300]},{'n':[]}]}",
            "{'id':0,'ok':false,'kind':'A','at':'1969-12-31T00:00:00Z','price':0,'m':{},'items':[]}");

    private MessageTargets() {}

    static List<Target> all() {
        Format avro = Avro.of(AVRO);
        Format protobuf = Protobuf.of(PROTO, "Order");
        return List.of(
                new RoundTripTarget(avro, orders(avro)),
                new RoundTripTarget(protobuf, orders(protobuf)),
                lastColumnOf(avro),
                lastColumnOf(protobuf),
                new SchemaText(Avro::of, AVRO),
                new SchemaText(text -> Protobuf.of(text, "Order"), PROTO),
                new DebeziumTarget(Debezium.json()),
                new DebeziumTarget(Debezium.json().forUpserts(true).orElseThrow()),
                new DebeziumTarget(Debezium.json()
                        .columns("id int, price decimal(9,2), day date, name string")
                        .withSource("lsn long")));
    }

    private static List<byte[]> orders(Format format) {
        Decoder json = Json.of(format.schema()).decoder();
        ORDERS.forEach(order -> json.decode(order, 0, order.length));
        BytesColumn written = format.encoder(format.schema()).encode(Rows.batch(format.schema(), json.columns()));
        return List.of(
                Arrays.copyOfRange(written.bytes(), written.start(0), written.end(0)),
                Arrays.copyOfRange(written.bytes(), written.start(1), written.end(1)));
    }

    private static Target lastColumnOf(Format format) {
        Schema items = new Schema(format.schema().findField("items"));
        return new Skipping(format, format.projectedTo(items).orElseThrow(), orders(format));
    }

    /** Skipping the fields before the last must find the same value there as reading them does. */
    private record Skipping(Format whole, Format last, List<byte[]> seeds) implements Target {
        @Override
        public boolean check(byte[] input) {
            Optional<List<Object>> projected = Rows.decode(last.decoder(), input);
            Rows.decode(whole.decoder(), input)
                    .ifPresent(row -> Target.requireEqual(
                            projected.orElse(null), row.subList(row.size() - 1, row.size()), "A projection"));
            return projected.isPresent();
        }
    }

    /** A schema is refused with a cause, or gives a decoder. */
    private record SchemaText(Function<String, Format> parser, String seed) implements Target {
        @Override
        public List<byte[]> seeds() {
            return List.of(seed.getBytes(UTF_8));
        }

        @Override
        public boolean check(byte[] input) {
            Decoder decoder;
            try {
                decoder = parser.apply(new String(input, UTF_8)).decoder();
            } catch (IllegalArgumentException | PipelineException e) {
                return false;
            }
            Rows.decode(decoder, new byte[Long.BYTES]);
            return true;
        }
    }
}
