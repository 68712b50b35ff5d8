package dev.tidewater.architecture;

import com.tngtech.archunit.core.domain.JavaClass;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A module of this build. Its folder's name gives its role, so a new module is held to the rules at once. */
record ProjectModule(String folder) {
    private static final Path ROOT = Path.of("").toAbsolutePath().getParent();
    private static final Set<String> LIBRARY_ROLES =
            Set.of("core", "formats", "connectors", "engine", "metrics", "testkit");

    /** The modules that have main sources, but for the benchmarks, which may reach inside the others. */
    static List<ProjectModule> withCode() {
        try (Stream<Path> folders = Files.list(ROOT)) {
            return folders.filter(folder -> Files.isDirectory(folder.resolve("src/main/java")))
                    .map(folder -> folder.getFileName().toString())
                    .filter(folder -> !folder.equals("benchmarks") && !folder.equals("clusters"))
                    .sorted()
                    .map(ProjectModule::new)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The folder's name up to its first hyphen. */
    String role() {
        return folder.split("-")[0];
    }

    boolean isLibrary() {
        return LIBRARY_ROLES.contains(role());
    }

    Path classes() {
        return ROOT.resolve(folder).resolve("target/classes");
    }

    boolean owns(JavaClass type) {
        return type.getSource()
                .map(source -> source.getUri())
                .filter(uri -> uri.getScheme().equals("file") && Path.of(uri).startsWith(classes()))
                .isPresent();
    }
}
