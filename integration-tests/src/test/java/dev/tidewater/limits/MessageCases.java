package dev.tidewater.limits;

import static dev.tidewater.limits.Content.MIB;
import static dev.tidewater.limits.Content.NEARLY;
import static dev.tidewater.limits.Content.between;
import static dev.tidewater.limits.Content.file;
import static dev.tidewater.limits.Content.joined;
import static dev.tidewater.limits.Content.json;
import static dev.tidewater.limits.Content.messages;
import static dev.tidewater.limits.Content.nested;
import static dev.tidewater.limits.Content.varint;

import dev.tidewater.Format;
import dev.tidewater.avro.Avro;
import dev.tidewater.debezium.Debezium;
import dev.tidewater.jsonschema.JsonSchema;
import dev.tidewater.protobuf.Protobuf;
import dev.tidewater.registry.SchemaRegistry;
import dev.tidewater.text.Text;
import dev.tidewater.value.Schemas;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** Messages of a topic, in each format, and the answers of a registry. */
final class MessageCases {
    private static final String DECODED = "more than 8 MiB when decoded";
    private static final String EVENT = json("{'op':'c','after':{'id':1}}");
    private static final String PROTO =
            """
            syntax = "proto3";
            import "google/protobuf/struct.proto";
            message M { repeated Wide wide = 1; repeated E names = 2; google.protobuf.Value json = 3; map<int32, bool> map = 4; int32 id = 5; }
            enum E { %s = 0; }
            message Wide { %s }
            """.formatted("A".repeat(1000), joined(200, " ", i -> "int64 c" + i + " = " + (i + 1) + ";"));
    private static final String PROTO_ID = "\50\1";

    private MessageCases() {}

    static List<Case> all() {
        String wide = "{'type':'record','name':'W','fields':["
                + joined(500, ",", i -> "{'name':'c" + i + "','type':'long'}") + "]}";
        String nulls = "{'type':'record','name':'N','fields':["
                + joined(5000, ",", i -> "{'name':'c" + i + "','type':'null'}") + "]}";
        Supplier<Format> proto = () -> Protobuf.of(PROTO, "M");
        return List.of(
                read("a text message just below the limit", Text::utf8, between("a", () -> TextFileCases.noise(NEARLY)))
                        .loads(3),
                read("a text message over the limit", Text::utf8, between("a", () -> "x".repeat(9 * MIB)))
                        .setsAside("limit is 8388608"),
                read("an Avro length of a terabyte", () -> avro("'string'"), between("\0", () -> varint(1L << 41)))
                        .setsAside("field 'v'", "length"),
                read(
                                "an Avro array of a billion empty items",
                                () -> avro(array("{'type':'fixed','name':'F','size':0}")),
                                between("\0", () -> varint(2_000_000_000) + "\0"))
                        .setsAside("field 'v'", "1000000000 items"),
                read(
                                "Avro nulls of a wide record",
                                () -> avro(array("['null'," + wide + "]")),
                                between("\0", () -> zeros(500_000)))
                        .setsAside("field 'v'", DECODED),
                read(
                                "small Avro messages that are large together",
                                () -> avro(array("['null'," + wide + "]")),
                                messages(() -> Collections.nCopies(60, zeros(1000))))
                        .loads(60),
                read(
                                "Avro records of no bytes, skipped",
                                () -> Avro.of(json("{'type':'record','name':'R','fields':[{'name':'v','type':"
                                                + array(nulls) + "},{'name':'b','type':'bytes'}]}"))
                                        .projectedTo(Schemas.parse("b binary"))
                                        .orElseThrow(),
                                between(
                                        "\0\0",
                                        () -> varint(2_000_000) + "\0" + varint(2_000_000) + "x".repeat(1_000_000)))
                        .setsAside("field 'v'", "67108864"),
                read(
                                "a recursive Avro value of a million levels",
                                () -> avro("['null','R']"),
                                between("\0", () -> "\2".repeat(MIB) + "\0"))
                        .setsAside("1000 deep"),
                read("empty Protobuf messages of a wide type", proto, between(PROTO_ID, () -> "\12\0".repeat(400_000)))
                        .setsAside("field 'wide'", DECODED),
                read("Protobuf enums with long names", proto, between(PROTO_ID, () -> field(2, "\0".repeat(900_000))))
                        .setsAside("field 'names'", DECODED),
                read(
                                "a Protobuf string within 90 lists",
                                proto,
                                between(PROTO_ID, () -> listed(90, field(3, "x".repeat(2 * MIB)))))
                        .setsAside(DECODED),
                read("a Protobuf value of 1,000 levels", proto, between(PROTO_ID, () -> listed(1000, "")))
                        .setsAside("field 'json'", "100 deep"),
                read("a million Protobuf groups", proto, between(PROTO_ID, () -> "\173".repeat(MIB)))
                        .setsAside("100 deep"),
                read(
                                "a Protobuf map of a million keys, one twice",
                                proto,
                                between(
                                        PROTO_ID,
                                        () -> joined(1_000_001, "", i -> field(4, "\10" + varint(i % 1_000_000)))))
                        .loads(3)
                        .slow(),
                read(
                                "a JSON Schema message that expands",
                                () -> JsonSchema.of(json(
                                        "{'type':'object','properties':{'n':{'type':'array','items':{'type':'object','properties':{"
                                                + joined(300, ",", i -> "'c" + i + "':{'type':'integer'}") + "}}}}}")),
                                between("{}", () -> json("{'n':[" + "{},".repeat(300_000) + "{}]}")))
                        .setsAside("field 'n'", DECODED),
                read(
                                "a change event just below the limit",
                                Debezium::json,
                                between(
                                        EVENT,
                                        () -> json("{'op':'c','after':{'s':'" + TextFileCases.noise(NEARLY) + "'}}")))
                        .loads(3),
                read(
                                "a change event of a million levels",
                                Debezium::json,
                                between(EVENT, () -> json("{'op':'c','after':" + nested(MIB, "{'a':", "1", "}") + "}")))
                        .setsAside("1000 levels"),
                read(
                                "an embedded schema of 400 levels",
                                Debezium::json,
                                between(
                                        EVENT,
                                        () -> embedding(
                                                nested(400, "{'field':'after','type':'struct','fields':[", "", "]}"))))
                        .setsAside("50 deep"),
                read(
                                "an embedded schema of 200,000 columns",
                                Debezium::json,
                                messages(() -> List.of(columns(1), columns(200_000), columns(1))))
                        .setsAside("30000 parts")
                        .slow(),
                answering("a registry's answer of 17 MiB", () -> " ".repeat(17 * MIB))
                        .isRefused("registry", "MiB"),
                answering("a registry's answer of a million levels", () -> "{'schema':" + "[".repeat(MIB))
                        .isRefused("registry", "1,000 levels"),
                answering(
                                "a registry's answer of millions of objects",
                                () -> "{'references':[" + "{},".repeat(5 * MIB) + "{}]}")
                        .isRefused("registry", "100,000 tokens"),
                answering(
                                "a registry's schema of millions of objects",
                                () -> "{'schema':'[" + "{},".repeat(MIB) + "{}]'}")
                        .isRefused("schema"),
                answering(
                                "a registry's schema that refers to itself",
                                () -> "{'schema':'{}','references':[{'name':'a','subject':'a','version':1}]}")
                        .isRefused("100"));
    }

    private static Case read(String name, Supplier<Format> format, Case.Input input) {
        return Case.reading(name, input, site -> site.topic(format.get()));
    }

    private static Case answering(String name, Supplier<String> answer) {
        Case.Input input = site -> {
            file("answer", () -> json(answer.get())).write(site);
            messages(() -> List.of("\0\0\0\0\1\0")).write(site);
        };
        return Case.reading(name, input, site -> site.topic(Avro.from(SchemaRegistry.at(site.registry()))));
    }

    private static Format avro(String type) {
        return Avro.of(json("{'type':'record','name':'R','fields':[{'name':'v','type':" + type + "}]}"));
    }

    private static String array(String items) {
        return "{'type':'array','items':" + items + "}";
    }

    /** An Avro array of items that are each a zero byte. */
    private static String zeros(int count) {
        return varint(2L * count) + "\0".repeat(count + 1);
    }

    private static String field(int number, String bytes) {
        return varint(number << 3 | 2) + varint(bytes.length()) + bytes;
    }

    /** The field {@code json}, with a Value in this many lists. */
    private static String listed(int depth, String value) {
        return depth == 0 ? field(3, value) : listed(depth - 1, field(6, field(1, value)));
    }

    private static String columns(int count) {
        return embedding("{'field':'after','type':'struct','fields':["
                + joined(count, ",", i -> "{'field':'" + (i == 0 ? "id" : "c" + i) + "','type':'int32'}") + "]}");
    }

    private static String embedding(String after) {
        return json("{'schema':{'type':'struct','fields':[" + after + "]},'payload':" + EVENT + "}");
    }
}
