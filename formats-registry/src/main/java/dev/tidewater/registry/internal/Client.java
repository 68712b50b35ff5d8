package dev.tidewater.registry.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.registry.internal.Rest.Answer;
import dev.tidewater.registry.spi.MessageType;
import dev.tidewater.registry.spi.SchemaLanguage;
import dev.tidewater.registry.spi.SchemaText;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A registry's operations, and what they returned. A JVM's tasks share one, and wait for each other's requests. */
final class Client {
    private static final int SUBJECT_NOT_FOUND = 40401;
    private static final int SCHEMA_NOT_FOUND = 40403;
    private static final int MAX_REFERENCE_DEPTH = 100;
    private static final int CACHED_SCHEMAS = 2000;
    private static final long REFUSAL_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long LAG_NANOS = TimeUnit.SECONDS.toNanos(3);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final Map<Long, Client> CLIENTS = recent(64);

    private final Rest rest;
    private final Map<List<Object>, MessageType> types = recent(CACHED_SCHEMAS);
    private final Map<List<Object>, Refusal> refusals = recent(CACHED_SCHEMAS);
    private final Map<String, SchemaText> referred = recent(CACHED_SCHEMAS);
    private final Map<List<Object>, Registration> registrations = recent(CACHED_SCHEMAS);
    private long vainWaitNanos = System.nanoTime() - REFUSAL_NANOS;

    private Client(Access access) {
        this.rest = new Rest(access);
    }

    static Client of(Settings settings) {
        synchronized (CLIENTS) {
            return CLIENTS.computeIfAbsent(settings.token(), token -> new Client(settings.access()));
        }
    }

    /**
     * Returns the type that a message names.
     *
     * @throws BadRecordException if the registry has no such schema, or it is of no use. That is remembered for a while.
     */
    synchronized MessageType type(SchemaLanguage language, SchemaId id) {
        List<Object> key = List.of(language, id);
        MessageType type = types.get(key);
        if (type != null) {
            return type;
        }
        Refusal refusal = refusals.get(key);
        if (refusal != null && System.nanoTime() - refusal.nanos() < REFUSAL_NANOS) {
            throw new BadRecordException(refusal.reason());
        }
        try {
            type = fetch(language, id);
        } catch (BadRecordException e) {
            refusals.put(key, new Refusal(e.reason(), System.nanoTime()));
            throw e;
        }
        types.put(key, type);
        return type;
    }

    /** Finds a schema in a subject, and adds it if it is not there and that is allowed. */
    synchronized Registration register(String subject, String schemaType, SchemaText schema, boolean mayAdd) {
        List<Object> key = List.of(subject, schema);
        Registration known = registrations.get(key);
        if (known != null) {
            return known;
        }
        List<Object> references = new ArrayList<>();
        for (SchemaText.Reference reference : schema.references()) {
            int version = register(reference.name(), schemaType, reference.schema(), mayAdd)
                    .version();
            references.add(Map.of("name", reference.name(), "subject", reference.name(), "version", version));
        }
        Map<String, ?> body = Map.of("schema", schema.text(), "schemaType", schemaType, "references", references);
        // Looking first needs no right to write, and gives the version, which a reference needs.
        Answer found = rest.call(path(subject), body);
        if (found.isError(SUBJECT_NOT_FOUND) || found.isError(SCHEMA_NOT_FOUND)) {
            if (!mayAdd) {
                throw new PipelineException("Subject '" + subject
                        + "' lacks the schema to be written, and registering is turned off: " + schema.text());
            }
            Answer added = rest.call(path(subject) + "/versions", body);
            int id = added.number("id");
            found = rest.call(path(subject), body);
            if (found.status() != added.status()) {
                // A replica may not have it yet.
                found = new Answer(added.request(), added.status(), Map.of("id", "" + id, "version", "-1"));
            }
        }
        Registration registration = registration(found, schema);
        registrations.put(key, registration);
        return registration;
    }

    synchronized Registration latest(String subject, String schemaType) {
        Answer answer = rest.call(path(subject) + "/versions/latest", null);
        SchemaText schema = schemaOf(answer, 0);
        if (!schemaTypeOf(answer).equals(schemaType)) {
            throw new PipelineException("Subject '" + subject + "' is " + schemaTypeOf(answer) + ", not " + schemaType);
        }
        return registration(answer, schema);
    }

    private MessageType fetch(SchemaLanguage language, SchemaId id) {
        Answer answer = awaitSchema(id.guid() == null ? "/schemas/ids/" + id.id() : "/schemas/guids/" + id.guid());
        if (answer.isError(SCHEMA_NOT_FOUND)) {
            throw new BadRecordException("the registry has no " + id);
        }
        SchemaText schema = schemaOf(answer, 0);
        if (!schemaTypeOf(answer).equals(language.schemaType())) {
            throw new BadRecordException(id + " is " + schemaTypeOf(answer) + ", not " + language.schemaType());
        }
        try {
            MessageType type = language.parse(schema, id.messageIndexes());
            Shape.of(type).withoutHollows().toSchema();
            return type;
        } catch (IllegalArgumentException e) {
            throw new BadRecordException(id + " cannot be used: " + e.getMessage(), e);
        }
    }

    /**
     * A message can arrive before a replica has its schema, so the question is repeated for a while. After a wait in vain
     * the next ids get none, or a topic full of rubbish would be read at a crawl.
     */
    private Answer awaitSchema(String path) {
        long start = System.nanoTime();
        Answer answer = rest.call(path, null);
        if (start - vainWaitNanos < REFUSAL_NANOS) {
            return answer;
        }
        for (long pause = FIRST_PAUSE_MILLIS; answer.isError(SCHEMA_NOT_FOUND); pause *= 2) {
            if (System.nanoTime() - start >= LAG_NANOS) {
                vainWaitNanos = System.nanoTime();
                break;
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new PipelineException("Interrupted while waiting for the schema registry", e);
            }
            answer = rest.call(path, null);
        }
        return answer;
    }

    private SchemaText schemaOf(Answer answer, int depth) {
        String text = answer.text("schema");
        if (depth > MAX_REFERENCE_DEPTH) {
            throw new BadRecordException("its schema's references go round, or over " + MAX_REFERENCE_DEPTH + " deep");
        }
        List<SchemaText.Reference> references = new ArrayList<>();
        for (Object each : answer.body().get("references") instanceof List<?> list ? list : List.of()) {
            Answer reference = new Answer(answer.request(), answer.status(), (Map<?, ?>) each);
            // Old messages may need a version that was since retired.
            String path =
                    path(reference.text("subject")) + "/versions/" + reference.number("version") + "?deleted=true";
            SchemaText schema = referred.get(path);
            if (schema == null) {
                schema = schemaOf(rest.call(path, null), depth + 1);
                referred.put(path, schema);
            }
            references.add(new SchemaText.Reference(reference.text("name"), schema));
        }
        return new SchemaText(text, references);
    }

    private static String schemaTypeOf(Answer answer) {
        return Objects.toString(answer.body().get("schemaType"), "AVRO");
    }

    private static Registration registration(Answer answer, SchemaText schema) {
        UUID guid = answer.body().get("guid") instanceof String text ? UUID.fromString(text) : null;
        return new Registration(answer.number("id"), guid, answer.number("version"), schema);
    }

    private static String path(String subject) {
        return "/subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20");
    }

    private static <K, V> Map<K, V> recent(int most) {
        return new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
                return size() > most;
            }
        };
    }

    record Registration(int id, @Nullable UUID guid, int version, SchemaText schema) {}

    private record Refusal(String reason, long nanos) {}
}
