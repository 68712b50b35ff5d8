package dev.tidewater.cli.internal.keys;

import static dev.tidewater.cli.spi.Shapes.BOOLEAN;
import static dev.tidewater.cli.spi.Shapes.DURATION;
import static dev.tidewater.cli.spi.Shapes.PATH;
import static dev.tidewater.cli.spi.Shapes.TEXT;
import static dev.tidewater.cli.spi.Shapes.TEXTS;

import dev.tidewater.Format;
import dev.tidewater.Secret;
import dev.tidewater.avro.Avro;
import dev.tidewater.cli.internal.yaml.Document;
import dev.tidewater.cli.spi.Block;
import dev.tidewater.cli.spi.Key;
import dev.tidewater.cli.spi.Offer;
import dev.tidewater.cli.spi.Plugin;
import dev.tidewater.cli.spi.Shape;
import dev.tidewater.cli.spi.Shapes;
import dev.tidewater.cli.spi.Values;
import dev.tidewater.debezium.Debezium;
import dev.tidewater.debezium.DecimalHandling;
import dev.tidewater.jsonschema.JsonSchema;
import dev.tidewater.protobuf.Protobuf;
import dev.tidewater.registry.SchemaRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The formats whose messages have schemas, which a registry may hold. */
public final class SchemaFormatsPlugin implements Plugin {
    private static final String NANOSECONDS =
            "Keeps timestamps to the nanosecond, which needs a table of format version 3.";

    @Override
    public List<Offer<Format>> formats() {
        return List.of(
                new Offer<>("avro", "Avro, with a schema, a registry or both.", SchemaFormatsPlugin::avro),
                new Offer<>("protobuf", "Protobuf, with a schema, a registry or both.", SchemaFormatsPlugin::protobuf),
                new Offer<>(
                        "json-schema",
                        "JSON whose columns a JSON Schema gives, with a schema, a registry or both.",
                        SchemaFormatsPlugin::jsonSchema),
                new Offer<>(
                        "debezium",
                        "Debezium's change events, in JSON or, with a registry, in Avro.",
                        SchemaFormatsPlugin::debezium));
    }

    private static Shape<Format> avro() {
        Key<String> schema = Key.optional("schema", TEXT, "The schema's text, or ${file:order.avsc}.");
        Key<SchemaRegistry> registry = registry();
        return Block.of(
                values -> values.find(registry)
                        .<Format>map(at -> values.find(schema)
                                .map(text -> Avro.from(at, text))
                                .orElseGet(() -> Avro.from(at)))
                        .orElseGet(() -> Avro.of(values.get(schema))),
                schema,
                registry);
    }

    private static Shape<Format> protobuf() {
        Key<String> schema = Key.optional("schema", TEXT, "The schema's text, or ${file:order.proto}.");
        Key<Map<String, String>> imports =
                Key.optional("imports", Shapes.mapOf(TEXT), "The text of each file that it imports, by path.");
        Key<byte[]> descriptors = Key.optional(
                "descriptor-set",
                PATH.map(Document::contents),
                "What protoc --include_imports --descriptor_set_out writes, in place of schema.");
        Key<String> message = Key.optional("message", TEXT, "The message's name in that schema.");
        Key<SchemaRegistry> registry = registry();
        Key<Boolean> nanos = Key.optional("nanoseconds", BOOLEAN, NANOSECONDS);
        Key<Boolean> nulls =
                Key.optional("nulls-as-defaults", BOOLEAN, "Writes a null even where readers will take it for zero.");
        return Block.<Format>of(
                        values -> {
                            Protobuf.Option[] options = chosen(
                                            values,
                                            Map.of(
                                                    Protobuf.Option.NANOSECONDS,
                                                    nanos,
                                                    Protobuf.Option.NULLS_AS_DEFAULTS,
                                                    nulls))
                                    .toArray(new Protobuf.Option[0]);
                            Optional<SchemaRegistry> at = values.find(registry);
                            if (at.isPresent()
                                    && Stream.of(schema, imports, descriptors, message)
                                            .noneMatch(values::has)) {
                                return Protobuf.from(at.get(), options);
                            }
                            Protobuf declared = values.find(descriptors)
                                    .map(bytes -> Protobuf.of(bytes, values.get(message)))
                                    .orElseGet(() -> Protobuf.of(
                                            values.get(schema),
                                            values.get(message),
                                            values.find(imports).orElse(Map.of())))
                                    .with(options);
                            return at.isPresent() ? Protobuf.from(at.get(), declared) : declared;
                        },
                        schema,
                        imports,
                        descriptors,
                        message,
                        registry,
                        nanos,
                        nulls)
                .atMostOneOf("schema", "descriptor-set")
                .atMostOneOf("imports", "descriptor-set");
    }

    private static Shape<Format> jsonSchema() {
        Key<String> schema = Key.optional("schema", TEXT, "The schema's text, or ${file:order.schema.json}.");
        Key<Map<String, String>> references =
                Key.optional("references", Shapes.mapOf(TEXT), "The text of each schema that it refers to, by name.");
        Key<SchemaRegistry> registry = registry();
        Key<Boolean> nanos = Key.optional("nanoseconds", BOOLEAN, NANOSECONDS);
        Key<Boolean> numbers =
                Key.optional("numbers-as-text", BOOLEAN, "Reads a number as a string with all its digits.");
        return Block.of(
                values -> {
                    JsonSchema.Option[] options = chosen(
                                    values,
                                    Map.of(
                                            JsonSchema.Option.NANOSECONDS,
                                            nanos,
                                            JsonSchema.Option.NUMBERS_AS_TEXT,
                                            numbers))
                            .toArray(new JsonSchema.Option[0]);
                    Optional<SchemaRegistry> at = values.find(registry);
                    if (at.isPresent() && !values.has(schema) && !values.has(references)) {
                        return JsonSchema.from(at.get(), options);
                    }
                    JsonSchema declared = JsonSchema.of(
                                    values.get(schema), values.find(references).orElse(Map.of()))
                            .with(options);
                    return at.isPresent() ? JsonSchema.from(at.get(), declared) : declared;
                },
                schema,
                references,
                registry,
                nanos,
                numbers);
    }

    private static Shape<Debezium> debezium() {
        Key<SchemaRegistry> registry = registry();
        return Block.of(values -> values.find(registry).map(Debezium::avro).orElseGet(Debezium::json), registry)
                .option(
                        "columns",
                        TEXT,
                        "The table's columns to read, with their types. By default, all.",
                        Debezium::columns)
                .each(
                        "epoch",
                        TextFormatsPlugin.epochUnit(),
                        "For JSON without schemas, what the numbers of each declared time count.",
                        Debezium::epoch)
                .option(
                        "decimals",
                        Shapes.oneOf(List.of(DecimalHandling.values())),
                        "For JSON without schemas, the connector's decimal.handling.mode.",
                        Debezium::decimals)
                .option(
                        "source-columns",
                        TEXT,
                        "Fields of each event's source block to add, such as \"lsn long\".",
                        Debezium::withSource)
                .option(
                        "unavailable-value",
                        TEXT,
                        "The connector's unavailable.value.placeholder.",
                        Debezium::unavailableValue);
    }

    private static <E extends Enum<E>> List<E> chosen(Values values, Map<E, Key<Boolean>> flags) {
        return flags.entrySet().stream()
                .filter(flag -> values.find(flag.getValue()).orElse(false))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    private static Key<SchemaRegistry> registry() {
        Key<String[]> url = Key.required("url", TEXTS, "Its address. Several are tried in turn.");
        Key<String> user = Key.required("user", TEXT, "A user's name, or an API key.");
        Key<Path> file = Key.required("file", PATH, "A PKCS #12 or JKS file.");
        Key<Secret> password = Key.required("password", Shapes.secret(), "Its password.");
        Shape<Values> store = Block.of(values -> values, file, password);
        Shape<SchemaRegistry> keys = Block.of(values -> SchemaRegistry.at(String.join(",", values.get(url))), url)
                .option(
                        "basic-auth",
                        Block.of(values -> values, user, password),
                        "Logs in with a password.",
                        (registry, login) -> registry.basicAuth(login.get(user), login.get(password)))
                .option("bearer-token", Shapes.secret(), "Logs in with a token.", SchemaRegistry::bearerAuth)
                .atMostOneOf("basic-auth", "bearer-token")
                .each("headers", Shapes.ANY_TEXT, "Headers for each request.", SchemaRegistry::header)
                .option(
                        "trust-certificates",
                        PATH,
                        "A PEM file of the certificates to trust.",
                        SchemaRegistry::trustCertificates)
                .option(
                        "trust-store",
                        store,
                        "The certificates to trust.",
                        (registry, given) -> registry.trustStore(given.get(file), given.get(password)))
                .atMostOneOf("trust-certificates", "trust-store")
                .option(
                        "key-store",
                        store,
                        "The client's certificate.",
                        (registry, given) -> registry.keyStore(given.get(file), given.get(password)))
                .option("timeout", DURATION, "How long to wait for an answer; 30s by default.", SchemaRegistry::timeout)
                .option(
                        "subject",
                        TEXT,
                        "The subject of what is written; \"{topic}-{part}\" by default.",
                        SchemaRegistry::subject)
                .flag(
                        "without-registering",
                        "Writes only with a schema that the subject has.",
                        SchemaRegistry::withoutRegistering)
                .flag(
                        "using-latest-version",
                        "Writes with the subject's latest schema.",
                        SchemaRegistry::usingLatestVersion)
                .flag("id-in-header", "Writes the schema's id in a header.", SchemaRegistry::idInHeader);
        return Key.optional(
                "registry",
                Shapes.plainOrKeys(TEXT.map(SchemaRegistry::at), keys),
                "A schema registry: its address, or keys.");
    }
}
