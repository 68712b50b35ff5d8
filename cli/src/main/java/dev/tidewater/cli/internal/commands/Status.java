package dev.tidewater.cli.internal.commands;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.PipelinePosition;
import dev.tidewater.cli.PipelineFile;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Says how far a pipeline is, from its sink and its source; or how a run is doing, from its port.")
final class Status extends Action {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Pattern FIGURE = Pattern.compile("\"(\\w+)\":\"?([^\",{}]+)");

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "The pipeline file.")
    @Nullable
    Path file;

    @Option(
            names = "--max-lag",
            paramLabel = "OFFSETS",
            description = "Exit with 1 if more than this many offsets wait.")
    @Nullable
    Long maxLag;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "Ask the run that serves this port on this machine, in place of a file.")
    @Nullable
    Integer port;

    @Override
    int run(Shell shell) {
        if (file != null && port == null) {
            return stored(shell, PipelineFile.read(file, shell.environment()).pipeline());
        }
        if (port != null && file == null && maxLag == null) {
            return live(shell, port);
        }
        throw new Mistake("Give a pipeline file, with --max-lag if you like, or else --port");
    }

    private int stored(Shell shell, Pipeline pipeline) {
        Optional<PipelinePosition.Report> report = PipelinePosition.of(pipeline).show();
        print(shell, Positions.summary(pipeline, report), Positions.object(pipeline, report));
        OptionalLong lag = report.map(PipelinePosition.Report::lag).orElse(OptionalLong.empty());
        return lag.isPresent() && (maxLag == null || lag.getAsLong() <= maxLag) ? Exit.OK : Exit.FAILED;
    }

    private int live(Shell shell, int at) {
        URI uri = URI.create("http://" + Endpoint.LOOPBACK + ":" + at + "/health");
        HttpResponse<String> answer;
        try {
            answer = HttpClient.newHttpClient()
                    .send(HttpRequest.newBuilder(uri).timeout(PATIENCE).build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new PipelineException("No run answers at " + uri + ". Was it started with --port " + at + "?", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PipelineException("Interrupted while asking " + uri, e);
        }
        String body = answer.body().strip();
        if (!body.startsWith("{\"pipeline\":")) {
            throw new PipelineException("What answers at " + uri + " is no run of Tidewater");
        }
        shell.out().println(json ? body : figures(body));
        return answer.statusCode() == 200 ? Exit.OK : Exit.FAILED;
    }

    // The endpoint's own flat figures, which end where the positions begin.
    private static String figures(String body) {
        return FIGURE.matcher(body.replaceFirst("\"positions\":.*", ""))
                .results()
                .map(figure -> String.format("%-24s%s", figure.group(1), figure.group(2)))
                .collect(Collectors.joining("\n"));
    }
}
