package dev.tidewater.cli;

import dev.tidewater.Pipeline;
import dev.tidewater.cli.internal.JsonText;
import dev.tidewater.cli.internal.keys.PipelineKeys;
import dev.tidewater.cli.internal.yaml.Document;
import dev.tidewater.cli.internal.yaml.YamlReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A pipeline that is written in YAML. Reading one connects to nothing.
 *
 * <pre>{@code
 * EmbeddedEngine.create().run(PipelineFile.read(Path.of("clicks.yaml")).pipeline());
 * }</pre>
 */
public final class PipelineFile {
    private final Pipeline pipeline;
    private final List<Object> parts;

    private PipelineFile(Pipeline pipeline, List<Object> parts) {
        this.pipeline = pipeline;
        this.parts = parts;
    }

    /**
     * Reads a file, with this process's environment.
     *
     * @throws PipelineFileException for the first mistake in it
     */
    public static PipelineFile read(Path file) {
        return read(file, System.getenv());
    }

    /** As {@link #read(Path)}, with these variables. */
    public static PipelineFile read(Path file, Map<String, String> environment) {
        Document document = new Document(file, environment);
        Pipeline pipeline = PipelineKeys.pipeline().read(YamlReader.read(document));
        return new PipelineFile(pipeline, document.parts());
    }

    /** The JSON Schema of pipeline files, with the keys of every plug-in on the class path. */
    public static String jsonSchema() {
        return JsonText.indented(PipelineKeys.schema());
    }

    /** What the file describes. */
    public Pipeline pipeline() {
        return pipeline;
    }

    /** What the file names of one kind, such as its catalogs or its Kafka clusters, the source's first. */
    public <T> List<T> parts(Class<T> kind) {
        return parts.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
