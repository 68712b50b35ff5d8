package dev.tidewater.registry.spi;

import dev.tidewater.Format;
import dev.tidewater.PipelineException;
import dev.tidewater.registry.SchemaRegistry;
import dev.tidewater.registry.internal.Binding;
import dev.tidewater.registry.internal.FramedDecoder;
import dev.tidewater.registry.internal.FramedEncoder;
import dev.tidewater.registry.internal.Shape;
import dev.tidewater.registry.internal.Target;
import dev.tidewater.registry.internal.VersionLearner;
import dev.tidewater.registry.internal.Versions;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import dev.tidewater.spi.Learner;
import dev.tidewater.value.Schemas;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Messages that name their schema by its id in a registry. The columns are those of all versions seen, merged, unless
 * they are declared.
 */
public final class RegistryFormat implements Format {
    private static final long serialVersionUID = 1L;

    private final Versions versions;
    private final @Nullable String topic;
    private final Choice choice;

    private RegistryFormat(Versions versions, @Nullable String topic, Choice choice) {
        this.versions = versions;
        this.topic = topic;
        this.choice = choice;
    }

    /** The evolving format of a language's messages. */
    public static RegistryFormat of(SchemaRegistry registry, SchemaLanguage language) {
        return new RegistryFormat(new Versions(registry.settings(), language, false), null, new Learned(""));
    }

    /** Returns a decoder of bare payloads of one type into these columns, as {@link #columns} would fill them. */
    public static Decoder bareDecoder(MessageType type, Schema columns) {
        return Binding.bareDecoder(type, Target.declared(Shape.of(columns), false));
    }

    /** The columns of one type, less the structs that have no fields. */
    public static Schema columnsOf(MessageType type) {
        return Shape.of(type).withoutHollows().toSchema();
    }

    /**
     * Reads just these columns, in the syntax of {@link Schemas#parse}, whatever versions come. Other fields are skipped
     * and counted. A value that its column cannot hold makes a bad record. Just these columns are written, too.
     */
    public RegistryFormat columns(String columns) {
        return new RegistryFormat(versions, topic, new Declared(Schemas.parse(columns), false));
    }

    /**
     * Writes messages of this schema, and reads all versions into its columns, by its aliases and defaults.
     *
     * @throws IllegalArgumentException if it is invalid
     */
    public RegistryFormat withSchema(SchemaText schema, List<Integer> messageIndexes) {
        versions.language().parse(schema, messageIndexes);
        return new RegistryFormat(versions, topic, new Given(schema, List.copyOf(messageIndexes)));
    }

    @Override
    public Schema schema() {
        return target().schema();
    }

    @Override
    public Decoder decoder() {
        return new FramedDecoder(versions, target());
    }

    @Override
    public Encoder encoder(Schema input) {
        if (choice instanceof Given given) {
            return FramedEncoder.of(versions, topic, input, given.schema(), given.messageIndexes());
        }
        Schema rows = choice instanceof Declared declared ? declared.columns() : input;
        if (versions.settings().writing().latest()) {
            return FramedEncoder.ofLatest(versions, topic, input, rows);
        }
        return FramedEncoder.of(versions, topic, input, versions.language().describe(rows), versions.firstMessage());
    }

    @Override
    public boolean evolves() {
        return choice instanceof Learned;
    }

    @Override
    public Learner learner(String learned) {
        return evolves() ? new VersionLearner(versions, learned) : Format.super.learner(learned);
    }

    @Override
    public RegistryFormat knowing(String learned) {
        return evolves() ? new RegistryFormat(versions, topic, new Learned(learned)) : this;
    }

    @Override
    public Optional<Format> projectedTo(Schema columns) {
        return Optional.of(new RegistryFormat(versions, topic, new Declared(columns, true)));
    }

    @Override
    public RegistryFormat forKeys() {
        return new RegistryFormat(new Versions(versions.settings(), versions.language(), true), topic, choice);
    }

    @Override
    public RegistryFormat forTopic(String name) {
        return new RegistryFormat(versions, name, choice);
    }

    @Override
    public String toString() {
        return versions.language() + ".from(" + versions.settings() + ")"
                + (evolves() ? "" : " as (" + Schemas.describe(schema()) + ")");
    }

    private Target target() {
        if (choice instanceof Learned learned) {
            return Target.learned(learned.text());
        }
        if (choice instanceof Declared declared) {
            return Target.declared(Shape.of(declared.columns()), !declared.quiet());
        }
        Given given = (Given) choice;
        try {
            MessageType type = versions.language().parse(given.schema(), given.messageIndexes());
            return Target.declared(Shape.of(type).withoutHollows(), true);
        } catch (IllegalArgumentException e) {
            throw new PipelineException("The schema given to " + versions.language() + " " + e.getMessage(), e);
        }
    }

    /** Where the columns come from. */
    private sealed interface Choice extends Serializable {}

    private record Learned(String text) implements Choice {}

    private record Declared(Schema columns, boolean quiet) implements Choice {}

    private record Given(SchemaText schema, List<Integer> messageIndexes) implements Choice {}
}
