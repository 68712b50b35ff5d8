package dev.tidewater.limits;

import static dev.tidewater.limits.Content.file;
import static dev.tidewater.limits.Content.joined;
import static dev.tidewater.limits.Content.json;
import static dev.tidewater.limits.Content.nested;

import dev.tidewater.Format;
import dev.tidewater.Pipeline;
import dev.tidewater.Routes;
import dev.tidewater.avro.Avro;
import dev.tidewater.jsonschema.JsonSchema;
import dev.tidewater.protobuf.Protobuf;
import dev.tidewater.text.Json;
import java.util.List;
import java.util.function.Supplier;

/** What a pipeline itself is made of: schemas, expressions and routes. */
final class DefinitionCases {
    private static final int DEEP = 100_000;
    private static final Case.Input ONE_ROW = file("in.json", () -> json("{'id':1}"));

    private DefinitionCases() {}

    static List<Case> all() {
        return List.of(
                schema("a schema string of 100,000 levels", () -> Json.of("v " + nested(DEEP, "list<", "int", ">")))
                        .isRefused("100 deep"),
                Case.reading(
                                "a schema string of 99 levels",
                                file("in.json", () -> json("{'v':" + nested(99, "[", "1", "]") + "}")),
                                site -> site.files(Json.of("v " + nested(99, "list<", "int", ">"))))
                        .loads(1),
                schema(
                                "an Avro schema of 100,000 levels",
                                () -> Avro.of(json(nested(DEEP, "{'type':'array','items':", "'int'", "}"))))
                        .isRefused("Avro schema", "1000"),
                schema(
                                "an Avro schema of 900 levels",
                                () -> Avro.of(json(nested(900, "{'type':'array','items':", "'int'", "}"))))
                        .isRefused("100 deep"),
                schema("an Avro schema that doubles 60 times", () -> Avro.of(json(avroDoubling(60))))
                        .isRefused("30000 parts"),
                schema(
                                "a chain of 20,000 Avro records",
                                () -> Avro.of(json("["
                                        + joined(
                                                20_000,
                                                ",",
                                                i -> "{'type':'record','name':'R" + i
                                                        + "','fields':[{'name':'a','type':'"
                                                        + (i == 19_999 ? "int" : "R" + (i + 1)) + "'}]}")
                                        + "]")))
                        .isRefused("Avro", "100 deep"),
                schema(
                                "a Protobuf schema of 100,000 levels",
                                () -> Protobuf.of(nested(DEEP, "message M {", "", "}"), "M"))
                        .isRefused("nested"),
                schema(
                                "a Protobuf schema that doubles 60 times",
                                () -> Protobuf.of(
                                        "syntax = \"proto3\"; message M60 {}"
                                                + joined(
                                                        60,
                                                        " ",
                                                        i -> "message M%d { M%d a = 1; M%<d b = 2; }"
                                                                .formatted(i, i + 1)),
                                        "M0"))
                        .isRefused("10000 fields"),
                schema(
                                "a JSON Schema of 100,000 levels",
                                () -> JsonSchema.of(json(nested(DEEP, "{'items':", "{}", "}"))))
                        .isRefused("1000"),
                schema(
                                "a JSON Schema that doubles 60 times",
                                () -> JsonSchema.of(json("{'$ref':'#/$defs/d0','$defs':{'d60':{'type':'integer'},"
                                        + joined(
                                                60,
                                                ",",
                                                i ->
                                                        "'d%d':{'type':'object','properties':{'a':{'$ref':'#/$defs/d%d'},'b':{'$ref':'#/$defs/d%<d'}}}"
                                                                .formatted(i, i + 1))
                                        + "}}")))
                        .isRefused("has over")
                        .slow(),
                filter("an expression of two million characters", () -> "id = 1" + " ".repeat(2_000_000))
                        .isRefused("1000000"),
                filter("100,000 brackets", () -> nested(DEEP, "(", "id = 1", ")"))
                        .isRefused("32"),
                filter("100,000 NOTs", () -> "NOT ".repeat(DEEP) + "id = 1").isRefused("200"),
                filter("100,000 additions", () -> "id" + " + 1".repeat(DEEP) + " > 0")
                        .isRefused("200")
                        .slow(),
                filter("a list of 20,000 values", () -> "id IN (" + joined(20_000, ",", Integer::toString) + ")")
                        .loads(1)
                        .slow(),
                Case.flowing(
                                "2,000 ORs on full batches",
                                file("in.json", () -> json("{'id':-1}\n").repeat(8192)),
                                site -> Pipeline.named(site.name())
                                        .read(site.files(Json.of("id long")))
                                        .filter(joined(2000, " OR ", i -> "id + " + i + " = 1000")))
                        .loads(8192),
                filter(
                                "replacements that multiply",
                                () -> "length(" + nested(12, "replace(", "CAST(id AS string)", ", '1', '1111111111')")
                                        + ") > 0")
                        .isRefused("replace", "MiB"),
                Case.of(
                                "100,000 routes",
                                file("in.json", () -> joined(DEEP, "\n", i -> json("{'id':" + i + "}"))),
                                site -> Pipeline.named(site.name())
                                        .read(site.files(Json.of("id long")))
                                        .write(Routes.byField(site.lake(), "id", "routed.t{value}")))
                        .isRefused("1000", ".atMost("));
    }

    private static Case schema(String name, Supplier<Format> format) {
        return Case.reading(name, site -> {}, site -> site.topic(format.get()));
    }

    private static Case filter(String name, Supplier<String> condition) {
        return Case.flowing(
                name,
                ONE_ROW,
                site -> Pipeline.named(site.name())
                        .read(site.files(Json.of("id long")))
                        .filter(condition.get()));
    }

    private static String avroDoubling(int depth) {
        return depth == 0
                ? "{'type':'fixed','name':'R0','size':1}"
                : "{'type':'record','name':'R%d','fields':[{'name':'a','type':%s},{'name':'b','type':'R%d'}]}"
                        .formatted(depth, avroDoubling(depth - 1), depth - 1);
    }
}
