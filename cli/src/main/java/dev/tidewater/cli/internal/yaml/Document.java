package dev.tidewater.cli.internal.yaml;

import dev.tidewater.cli.PipelineFileException;
import dev.tidewater.cli.spi.Node;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** What the nodes of one file share: where it is, its variables, and what has been read from it. */
public final class Document {
    private static final int MOST_MEBIBYTES = 4;
    private static final Pattern REFERENCE =
            Pattern.compile("\\$\\$\\{|\\$\\{(?:file:([^{}]+)}|([A-Za-z_][A-Za-z0-9_]*)(?::-([^{}]*))?})?");

    private final Path file;
    private final Map<String, String> environment;
    private final List<Object> parts = new ArrayList<>();

    public Document(Path file, Map<String, String> environment) {
        this.file = file;
        this.environment = environment;
    }

    public List<Object> parts() {
        return parts;
    }

    /** Reads a file that a pipeline file may be or name, or throws an {@link IllegalArgumentException} that says why not. */
    public static byte[] contents(Path path) {
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes((MOST_MEBIBYTES << 20) + 1);
            if (bytes.length > MOST_MEBIBYTES << 20) {
                throw new IllegalArgumentException(path + " is larger than " + MOST_MEBIBYTES + " MiB");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("there is no file " + path.toAbsolutePath(), e);
        } catch (AccessDeniedException e) {
            throw new IllegalArgumentException("this user may not read " + path, e);
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + path + ": " + e.getMessage(), e);
        }
    }

    /** As {@link #contents}, as UTF-8 or as its byte order mark says. */
    static String text(Path path) {
        StringWriter text = new StringWriter();
        try (YamlUnicodeReader reader = new YamlUnicodeReader(new ByteArrayInputStream(contents(path)))) {
            reader.transferTo(text);
            return text.toString();
        } catch (IOException e) {
            throw new IllegalArgumentException(path + " is not in UTF-8. Save it so", e);
        }
    }

    Path file() {
        return file;
    }

    Path resolve(String path) {
        return file.toAbsolutePath().resolveSibling(path).normalize();
    }

    PipelineFileException error(int line, String problem) {
        return new PipelineFileException(file, line, problem);
    }

    /** One pass, so that what a variable holds is never substituted in turn. */
    String substitute(String text, Node at) {
        return REFERENCE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(valueOf(found, at)));
    }

    private String valueOf(MatchResult reference, Node at) {
        if (reference.group().equals("$${")) {
            return "${";
        }
        if (reference.group(1) != null) {
            return at.attempt(() -> text(resolve(reference.group(1)))).replaceFirst("\r?\n\\z", "");
        }
        String name = reference.group(2);
        if (name == null) {
            throw at.error(
                    "has a '${' that starts none of ${NAME}, ${NAME:-default} and ${file:path}. For the characters themselves, write $${");
        }
        String value = environment.get(name);
        if (reference.group(3) != null && (value == null || value.isEmpty())) {
            return reference.group(3);
        }
        if (value == null) {
            throw at.error("needs the environment variable " + name
                    + ", which is not set. To give it a default, write ${" + name + ":-default}");
        }
        return value;
    }
}
