package dev.tidewater.registry;

import dev.tidewater.Secret;
import dev.tidewater.registry.internal.Access;
import dev.tidewater.registry.internal.Settings;
import dev.tidewater.registry.internal.Settings.Writing;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A schema registry with Confluent's REST interface. It is an immutable value, and asks nothing until a message needs it.
 *
 * <pre>{@code
 * SchemaRegistry.at("https://registry:8081").basicAuth("ingest", Secret.fromEnvironment("REGISTRY_PASSWORD"))
 * }</pre>
 */
public final class SchemaRegistry implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Settings settings;

    private SchemaRegistry(Access access, Writing writing) {
        this.settings = Settings.of(access, writing);
    }

    /**
     * The registry at a base URL, which may have a path. Several URLs of one registry, with commas between them, are tried
     * in turn.
     *
     * @throws IllegalArgumentException if one is not an HTTP or HTTPS URL, or holds a password
     */
    public static SchemaRegistry at(String url) {
        return new SchemaRegistry(Access.at(url), Writing.DEFAULT);
    }

    /** Logs in with a user name, or an API key, and its password. */
    public SchemaRegistry basicAuth(String user, Secret password) {
        return with(settings.access().withLogin(new Access.Login(user, password)));
    }

    /** Sends a token, which is looked up for each request. */
    public SchemaRegistry bearerAuth(Secret token) {
        return with(settings.access().withLogin(new Access.Login(null, token)));
    }

    /** Sends a header with each request, such as one that names a cluster. Its value is never printed. */
    public SchemaRegistry header(String name, String value) {
        return with(settings.access().withHeader(name, value));
    }

    /** Trusts the certificates of a PEM file, in place of the JVM's. The file must be wherever tasks run. */
    public SchemaRegistry trustCertificates(Path pem) {
        return with(settings.access().withTrust(Access.Store.of(pem, null)));
    }

    /** Trusts the certificates of a PKCS #12 or JKS file, in place of the JVM's. */
    public SchemaRegistry trustStore(Path file, Secret password) {
        return with(settings.access().withTrust(Access.Store.of(file, password)));
    }

    /** Shows the client certificate in a PKCS #12 or JKS file, whose key has the same password. */
    public SchemaRegistry keyStore(Path file, Secret password) {
        return with(settings.access().withKeys(Access.Store.of(file, password)));
    }

    /** Sets how long to wait to connect, and then for an answer. The default is 30 seconds. */
    public SchemaRegistry timeout(Duration timeout) {
        return with(settings.access().withTimeout(timeout));
    }

    /**
     * Names the subject of what is written. {@code {topic}} stands for the topic, {@code {part}} for "key" or "value", and
     * {@code {record}} for the schema's full name. The default is {@code {topic}-{part}}.
     */
    public SchemaRegistry subject(String pattern) {
        Writing was = settings.writing();
        return with(new Writing(pattern, was.register(), was.latest(), was.idInHeader()));
    }

    /** Writes only with a schema that the subject already has, and fails otherwise. By default a new one is registered. */
    public SchemaRegistry withoutRegistering() {
        Writing was = settings.writing();
        return with(new Writing(was.subject(), false, was.latest(), was.idInHeader()));
    }

    /** Writes with the subject's latest schema, as of a task's first message, unless the format is given a schema. */
    public SchemaRegistry usingLatestVersion() {
        Writing was = settings.writing();
        return with(new Writing(was.subject(), was.register(), true, was.idInHeader()));
    }

    /** Writes the schema's id in a header, and not before the payload. Reading takes either without being told. */
    public SchemaRegistry idInHeader() {
        Writing was = settings.writing();
        return with(new Writing(was.subject(), was.register(), was.latest(), true));
    }

    /**
     * For this library's own use.
     *
     * @hidden
     */
    @SuppressWarnings("InvalidBlockTag") // Javadoc takes @hidden on a method, and Error Prone does not know that.
    public Settings settings() {
        return settings;
    }

    @Override
    public String toString() {
        return "SchemaRegistry(" + settings + ")";
    }

    private SchemaRegistry with(Access access) {
        return new SchemaRegistry(access, settings.writing());
    }

    private SchemaRegistry with(Writing writing) {
        return new SchemaRegistry(settings.access(), writing);
    }
}
