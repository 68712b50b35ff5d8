package dev.tidewater.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(300)
class LocalSessionTest {
    private static final String OPTION = "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED";

    @Test
    void usesTheSessionThatThereIsAndLeavesItsSettings() {
        Object settings = TestSession.SPARK.conf().getAll();

        assertThat(SparkEngine.local().session().sparkContext()).isSameAs(TestSession.SPARK.sparkContext());
        assertThat((Object) TestSession.SPARK.conf().getAll()).isEqualTo(settings);
    }

    @Test
    void namesTheJvmOptionThatIsMissing() throws Exception {
        assertThat(outputOfProgram()).contains("Spark cannot start, because this JVM was started without " + OPTION);
    }

    @Test
    void thatOptionIsEnoughAndAStreamEndsWithItsSession() throws Exception {
        assertThat(outputOfProgram(OPTION))
                .contains(
                        "Wrote 10, then 15 in all", "Pipeline 'numbers' stopped: its Spark session has been stopped.");
    }

    /** Returns only when the JVM has ended by itself. */
    private static String outputOfProgram(String... options) throws Exception {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(options));
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
        command.add(Program.class.getName());
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try {
            return new String(process.getInputStream().readAllBytes(), UTF_8);
        } finally {
            process.destroyForcibly();
        }
    }

    static final class Program {
        public static void main(String[] args) {
            Numbers numbers = new Numbers();
            numbers.produce("a", 10);
            Pipeline clicks = numbers.flow().write(numbers.sink);

            RunResult done = SparkEngine.local().run(clicks);

            numbers.produce("a", 5);
            SparkEngine engine = SparkEngine.local();
            Job job = engine.start(clicks);
            numbers.awaitAllCommitted(job);
            System.out.println("Wrote " + done.rowsWritten() + ", then "
                    + numbers.committed().size() + " in all");
            engine.session().stop();
            job.await();
        }
    }
}
