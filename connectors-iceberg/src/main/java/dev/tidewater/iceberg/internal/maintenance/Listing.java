package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.catalog.LocalPaths;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** Lists a table's directories, and reads locations whatever their spelling. */
final class Listing {
    private static final String METADATA_FILE = ".*\\.metadata\\.json(\\.gz)?";
    private static final Pattern TABLE_UUID = Pattern.compile("\"table-uuid\"\\s*:\\s*\"([^\"]+)\"");
    private static final int HEAD_BYTES = 4096;

    private Listing() {}

    /** Visits the files at any depth below a directory. Links inside it are passed over. */
    static void forEachFile(OpenTable table, String directory, Consumer<FileInfo> action) {
        String prefix = directory.replaceFirst("/*$", "/");
        Optional<Path> local = LocalPaths.of(table.settings().catalog(), prefix);
        if (local.isPresent()) {
            walk(local.get(), prefix, action);
        } else if (table.loaded().io() instanceof SupportsPrefixOperations store) {
            store.listPrefix(prefix).forEach(action);
        } else {
            throw new PipelineException("The files of table " + table.settings() + " cannot be listed, because "
                    + table.loaded().io().getClass().getName() + " has no way to");
        }
    }

    static String metadataDirectory(OpenTable table) {
        return parent(table.metadata().metadataFileLocation());
    }

    static String name(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }

    static String parent(String location) {
        return location.substring(0, location.lastIndexOf('/') + 1);
    }

    static boolean isMetadataFile(String location) {
        return location.matches(METADATA_FILE);
    }

    /** Whether a metadata file is this table's. One that is gone counts as ours, since we delete them at each commit. */
    static boolean isOwn(OpenTable table, String metadataFile) {
        InputFile file = table.io().newInputFile(metadataFile);
        boolean gzip = TableMetadataParser.Codec.fromFileName(metadataFile) == TableMetadataParser.Codec.GZIP;
        try (InputStream stored = file.newStream();
                InputStream json = gzip ? new GZIPInputStream(stored) : stored) {
            // These files are large and many, and Iceberg's Java library puts the UUID first.
            Matcher uuid = TABLE_UUID.matcher(new String(json.readNBytes(HEAD_BYTES), StandardCharsets.UTF_8));
            return table.metadata()
                    .uuid()
                    .equals(
                            uuid.find()
                                    ? uuid.group(1)
                                    : TableMetadataParser.read(file).uuid());
        } catch (NotFoundException e) {
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + metadataFile, e);
        }
    }

    private static void walk(Path directory, String prefix, Consumer<FileInfo> action) {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            for (Path entry : entries) {
                String location = prefix + entry.getFileName();
                try {
                    BasicFileAttributes file =
                            Files.readAttributes(entry, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                    if (file.isDirectory()) {
                        walk(entry, location + "/", action);
                    } else if (file.isRegularFile()) {
                        action.accept(new FileInfo(
                                location, file.size(), file.lastModifiedTime().toMillis()));
                    }
                } catch (NoSuchFileException deletedMeanwhile) {
                    // Writers clean up as we list.
                }
            }
        } catch (NoSuchFileException neverWritten) {
            // A table without rows has no data directory.
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot list " + prefix, e);
        }
    }
}
