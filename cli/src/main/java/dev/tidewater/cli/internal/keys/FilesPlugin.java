package dev.tidewater.cli.internal.keys;

import static dev.tidewater.cli.spi.Shapes.BYTES;
import static dev.tidewater.cli.spi.Shapes.DURATION;
import static dev.tidewater.cli.spi.Shapes.PATH;
import static dev.tidewater.cli.spi.Shapes.TEXT;

import dev.tidewater.FileFormat;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.cli.spi.Block;
import dev.tidewater.cli.spi.Key;
import dev.tidewater.cli.spi.Node;
import dev.tidewater.cli.spi.Offer;
import dev.tidewater.cli.spi.Plugin;
import dev.tidewater.cli.spi.Plugins;
import dev.tidewater.cli.spi.Shape;
import dev.tidewater.cli.spi.Shapes;
import dev.tidewater.files.Compression;
import dev.tidewater.files.FileSet;
import dev.tidewater.files.FileSink;
import dev.tidewater.parquet.Parquet;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;

/** Files as a source and a sink. */
public final class FilesPlugin implements Plugin {
    @Override
    public List<Offer<Source>> sources() {
        return List.of(new Offer<>("files", "Files on a disk, on S3 or on a web server.", FilesPlugin::source));
    }

    @Override
    public List<Offer<Sink>> sinks() {
        return List.of(new Offer<>("files", "A folder on a disk or on S3.", FilesPlugin::sink));
    }

    @Override
    public List<Offer<FileFormat>> fileFormats() {
        return List.of(new Offer<>("parquet", "Parquet files.", FilesPlugin::parquet));
    }

    static boolean isUrl(String location) {
        return location.matches("(?s)(?i:file:|[a-z][a-z0-9+.-]*://).*");
    }

    private static Block<FileSet> files() {
        Key<FileSet> path = Key.required(
                "path",
                Shape.of(node -> node.attempt(() -> at(node)), PATH::schema),
                "A file, a folder or a glob, or a URL that starts with s3:, http:, https: or file:.");
        Key<FileFormat> format = Key.required("format", Plugins.FILE_FORMAT, "What the files hold.");
        return Block.of(values -> values.get(path).format(values.get(format)), path, format)
                .each(
                        "properties",
                        Shapes.ANY_TEXT,
                        "Properties of Iceberg's S3FileIO, such as s3.endpoint.",
                        FileSet::property);
    }

    private static FileSet at(Node node) {
        String location = TEXT.read(node);
        if (isUrl(location)) {
            return FileSet.at(location);
        }
        // The name of the pipeline file's own folder is no glob, whatever is in it.
        Path path = node.resolve(location);
        return location.matches("(?s).*[*?\\[{].*") ? FileSet.at(path.toString()) : FileSet.at(path);
    }

    private static Shape<FileSet> source() {
        return files().option(
                        "charset",
                        TEXT,
                        "The encoding of text files that are not in UTF-8.",
                        (files, name) -> files.charset(charset(name)))
                .repeated("excluding", TEXT, "Globs of files to leave out.", FileSet::excluding)
                .flag(
                        "trust-file-times",
                        "Vouches that no loaded file is rewritten, and that none arrives with an old time.",
                        FileSet::trustFileTimes)
                .flag(
                        "watch",
                        "Goes on to load files as they arrive, each once it has not changed for 5s.",
                        FileSet::watch)
                .option("watch-after", DURATION, "The same, once a file has not changed for this long.", FileSet::watch)
                .atMostOneOf("watch", "watch-after");
    }

    private static Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "Java knows no such encoding. Examples are windows-1252 and UTF-16LE", e);
        }
    }

    // The first option of a sink turns the files into one, so each is written for both types.
    private static Shape<Sink> sink() {
        return files().<Sink>then((files, values) -> files)
                .flag(
                        "overwrite",
                        "Makes each run replace the files that pipelines have written to the folder.",
                        sink -> ((FileSet) sink).overwrite())
                .flag("allow-empty", "Lets an overwrite without rows empty the folder.", FilesPlugin::allowEmpty)
                .option(
                        "compression",
                        Shapes.oneOf(List.of(Compression.values())),
                        "Compresses each text file.",
                        (sink, kind) -> sink instanceof FileSink more
                                ? more.compressed(kind)
                                : ((FileSet) sink).compressed(kind))
                .option(
                        "target-file-size",
                        BYTES,
                        "The size at which a task starts its next file; 128MiB by default.",
                        (sink, bytes) -> sink instanceof FileSink more
                                ? more.targetFileSize(bytes)
                                : ((FileSet) sink).targetFileSize(bytes));
    }

    private static Sink allowEmpty(Sink sink) {
        if (sink instanceof FileSink overwriting) {
            return overwriting.allowEmpty();
        }
        throw new IllegalArgumentException("it needs 'overwrite: true'");
    }

    private static Shape<FileFormat> parquet() {
        Key<Parquet> columns =
                Key.optional("columns", TEXT.map(Parquet::files), "The columns, with their types. By default, all.");
        return Block.of(values -> values.find(columns).orElseGet(Parquet::files), columns);
    }
}
