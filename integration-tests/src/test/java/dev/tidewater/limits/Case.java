package dev.tidewater.limits;

import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import java.util.List;
import java.util.function.Function;

/**
 * An input at or past a limit, and what a pipeline in a small heap must make of it.
 *
 * @param input runs in the test's JVM
 * @param pipeline runs in the small one
 * @param rows how many rows are committed
 * @param words what the refusal or the dead letter says
 * @param isSlow whether it runs only when it is asked for
 */
record Case(
        String name,
        Input input,
        Function<Site, Pipeline> pipeline,
        End end,
        long rows,
        List<String> words,
        boolean isSlow) {
    enum End {
        LOADED,
        SET_ASIDE,
        REFUSED
    }

    interface Input {
        void write(Site site) throws Exception;
    }

    static Case reading(String name, Input input, Function<Site, Source> source) {
        return flowing(name, input, site -> Pipeline.named(site.name()).read(source.apply(site)));
    }

    static Case flowing(String name, Input input, Function<Site, Flow> flow) {
        return of(name, input, site -> flow.apply(site).write(site.lake().table(site.table())));
    }

    static Case of(String name, Input input, Function<Site, Pipeline> pipeline) {
        return new Case(name, input, pipeline, End.LOADED, 0, List.of(), false);
    }

    Case loads(long count) {
        return new Case(name, input, pipeline, End.LOADED, count, List.of(), false);
    }

    /** One record becomes a dead letter, and the two around it are loaded. */
    Case setsAside(String... cause) {
        Function<Site, Pipeline> keeping =
                site -> pipeline.apply(site).deadLetters(site.lake().table(site.deadLetters()));
        return new Case(name, input, keeping, End.SET_ASIDE, 2, List.of(cause), false);
    }

    Case slow() {
        return new Case(name, input, pipeline, end, rows, words, true);
    }

    Case isRefused(String... cause) {
        return new Case(name, input, pipeline, End.REFUSED, 0, List.of(cause), false);
    }
}
