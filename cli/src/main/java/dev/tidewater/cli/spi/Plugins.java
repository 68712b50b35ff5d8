package dev.tidewater.cli.spi;

import dev.tidewater.FileFormat;
import dev.tidewater.Flow;
import dev.tidewater.Format;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.cli.internal.JsonText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The shapes whose alternatives come from all the {@link Plugin}s on the class path. */
public final class Plugins {
    /** Any source. */
    public static final Shape<Source> SOURCE = new Plugged<>("source", Plugin::sources);

    /** Any sink. */
    public static final Shape<Sink> SINK = new Plugged<>("sink", Plugin::sinks);

    /** Any format of messages. */
    public static final Shape<Format> FORMAT = new Plugged<>("format", Plugin::formats);

    /** Any format of files. */
    public static final Shape<FileFormat> FILE_FORMAT = new Plugged<>("file-format", Plugin::fileFormats);

    /** Any transform. */
    public static final Shape<UnaryOperator<Flow>> TRANSFORM = new Plugged<>("transform", Plugin::transforms);

    private static final List<Plugin> FOUND = ServiceLoader.load(Plugin.class, Plugin.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .toList();

    private Plugins() {}

    /** The schemas to which those of these shapes refer, by name. */
    public static Map<String, Object> definitions() {
        Map<String, Object> definitions = new LinkedHashMap<>();
        for (Shape<?> shape : List.of(SOURCE, SINK, FORMAT, FILE_FORMAT, TRANSFORM)) {
            Plugged<?> plugged = (Plugged<?>) shape;
            definitions.put(plugged.noun, plugged.choice().schema());
        }
        return definitions;
    }

    private record Plugged<T>(String noun, Function<Plugin, List<Offer<T>>> offers) implements Shape<T> {
        Choice<T> choice() {
            List<Offer<T>> all = new ArrayList<>();
            FOUND.forEach(plugin -> all.addAll(offers.apply(plugin)));
            return new Choice<>(noun, all);
        }

        @Override
        public T read(Node node) {
            return choice().read(node);
        }

        // A reference, because a transform may hold a source and further transforms.
        @Override
        public Map<String, Object> schema() {
            return JsonText.object("title", noun, "allOf", List.of(Map.of("$ref", "#/definitions/" + noun)));
        }
    }
}
