package dev.tidewater.campaign;

import static java.util.stream.Collectors.joining;

import dev.tidewater.endtoend.EngineJvm;
import dev.tidewater.local.JavaProcess;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Makes the commands of the pipelines' JVMs. Starting them is most of a campaign's cost, so in a long one the classes
 * that an engine's first JVM loaded are archived for the later ones.
 */
final class Launcher {
    private final Path directory;
    private final boolean archives;
    private final boolean sabotage;
    private final Map<EngineJvm, String> jars = new ConcurrentHashMap<>();
    private final Set<EngineJvm> archiving = ConcurrentHashMap.newKeySet();
    private final Set<EngineJvm> archived = ConcurrentHashMap.newKeySet();

    Launcher(Path directory, boolean archives, boolean sabotage) {
        this.directory = directory;
        this.archives = archives;
        this.sabotage = sabotage;
    }

    /** @param scratch for this JVM alone */
    JavaProcess.Command command(EngineJvm engine, CampaignStream stream, Path scratch) {
        JavaProcess.Command command = engine.command(CampaignStream.class, scratch, path -> jarsFirst(engine, path))
                .flags("-Xms128m", "-Xmx1g", "-XX:-UsePerfData", "-Dorg.slf4j.simpleLogger.log.dev.tidewater=warn")
                .flags("-Dorg.slf4j.simpleLogger.showDateTime=true")
                .flags("-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS")
                .arguments(engine.toString(), Boolean.toString(sabotage))
                .arguments(stream.arguments());
        if (archived.contains(engine)) {
            return command.flags("-XX:SharedArchiveFile=" + archive(engine));
        }
        return archives ? command.flags("-XX:DumpLoadedClassList=" + classList(scratch)) : command;
    }

    /** Takes note of a JVM that has committed. */
    void learnFrom(EngineJvm engine, Path scratch) {
        if (!archives || !archiving.add(engine)) {
            return;
        }
        try {
            // The JVM is still writing its list, and the last line may be half of one.
            List<String> classes = Files.readAllLines(classList(scratch));
            Path list = Files.write(directory.resolve(engine + ".classes"), classes.subList(0, classes.size() - 1));
            Process dump = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xshare:dump",
                            "-XX:+UseSerialGC",
                            "-XX:SharedClassListFile=" + list,
                            "-XX:SharedArchiveFile=" + archive(engine),
                            "-cp",
                            jars.get(engine))
                    .redirectErrorStream(true)
                    .redirectOutput(directory.resolve(engine + "-archive.log").toFile())
                    .start();
            dump.onExit().thenRun(() -> {
                if (dump.exitValue() == 0) {
                    archived.add(engine);
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    // An archive serves a class path that starts with the jars that it was made from.
    private String jarsFirst(EngineJvm engine, String classPath) {
        List<String> entries = List.of(classPath.split(File.pathSeparator));
        jars.put(engine, entries.stream().filter(Launcher::isJar).collect(joining(File.pathSeparator)));
        return entries.stream()
                .sorted(Comparator.comparing(entry -> !isJar(entry)))
                .collect(joining(File.pathSeparator));
    }

    private static boolean isJar(String entry) {
        return entry.endsWith(".jar");
    }

    private Path archive(EngineJvm engine) {
        return directory.resolve(engine + ".jsa");
    }

    private static Path classList(Path scratch) {
        return scratch.resolve("classes.txt");
    }
}
