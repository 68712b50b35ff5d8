package dev.tidewater.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    private static final Pattern JAVA_BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)#\\s]+)[^)]*\\)");
    private static final Pattern JAVADOC = Pattern.compile("(?ms)^ */\\*\\*.*?\\*/");

    @Test
    void everyJavaBlockIsAnExcerptOfCompiledCode() {
        List<String> sources = files(".java").stream()
                .map(file -> withoutSpace(JAVADOC.matcher(read(file)).replaceAll("")))
                .toList();
        List<String> blocks = files(".md").stream()
                .flatMap(page -> JAVA_BLOCK.matcher(read(page)).results())
                .map(block -> block.group(1))
                .toList();

        assertThat(blocks).isNotEmpty().allSatisfy(block -> {
            String code = withoutSpace(JAVADOC.matcher(block).replaceAll(""));
            assertThat(sources.stream().anyMatch(source -> source.contains(code)))
                    .as("some source file holds this block")
                    .isTrue();
        });
    }

    @Test
    void everyLinkLeadsToAFile() {
        List<Path> targets = files(".md").stream()
                .flatMap(page ->
                        LOCAL_LINK.matcher(read(page)).results().map(link -> page.resolveSibling(link.group(1))))
                .toList();

        assertThat(targets).isNotEmpty().allSatisfy(target -> assertThat(target).exists());
    }

    private static List<Path> files(String ending) {
        return below(ROOT).filter(file -> file.toString().endsWith(ending)).toList();
    }

    private static Stream<Path> below(Path path) {
        if (!Files.isDirectory(path)) {
            return Stream.of(path);
        }
        try (Stream<Path> children = Files.list(path)) {
            return children.filter(child -> !child.getFileName().toString().matches("target|\\..*")).toList().stream()
                    .flatMap(ManualTest::below);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String withoutSpace(String code) {
        return code.replaceAll("\\s+", "");
    }
}
