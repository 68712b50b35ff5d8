package dev.tidewater.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** What Jazzer calls. An input's first byte picks one of the chosen group's targets, and the rest goes to it. */
public final class Fuzz {
    static final Map<String, Supplier<List<Target>>> GROUPS = new TreeMap<>(Map.of(
            "json", JsonTargets::all,
            "csv", CsvTargets::all,
            "values", ValueTargets::all,
            "messages", MessageTargets::all,
            "sql", () -> List.of(new SqlTarget()),
            "parquet", () -> List.of(new ParquetTarget())));

    private static List<Target> targets = List.of();

    private Fuzz() {}

    /** Writes the group's seeds to a folder. */
    public static void main(String[] args) throws IOException {
        fuzzerInitialize();
        Path corpus = Files.createDirectories(Path.of(args[0]));
        int count = 0;
        for (int index = 0; index < targets.size(); index++) {
            for (byte[] seed : targets.get(index).seeds()) {
                byte[] input = new byte[seed.length + 1];
                input[0] = (byte) index;
                System.arraycopy(seed, 0, input, 1, seed.length);
                Files.write(corpus.resolve("seed-" + count++), input);
            }
        }
    }

    /** Sets up the group that the property {@code tidewater.target} names. */
    public static void fuzzerInitialize() {
        String name = System.getProperty("tidewater.target", "");
        if (!GROUPS.containsKey(name)) {
            throw new IllegalArgumentException("There is no target '" + name + "', only " + GROUPS.keySet());
        }
        targets = GROUPS.get(name).get();
    }

    /** Checks one input. */
    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        if (input.length > 0) {
            targets.get(Byte.toUnsignedInt(input[0]) % targets.size())
                    .check(Arrays.copyOfRange(input, 1, input.length));
        }
    }
}
