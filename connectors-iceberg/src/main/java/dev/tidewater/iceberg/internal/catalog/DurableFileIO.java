package dev.tidewater.iceberg.internal.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * Serves local files without Hadoop, and has each on the disk by the time that its stream is closed, which Hadoop does
 * not. Any other location goes to another FileIO.
 */
public final class DurableFileIO implements FileIO {
    static final String HADOOP_FILE_IO = "org.apache.iceberg.hadoop.HadoopFileIO";

    private static final long serialVersionUID = 1L;

    private final Map<String, String> properties = new HashMap<>();
    private @Nullable FileIO remote;
    private transient @Nullable Boolean bareIsLocal;

    /** For Iceberg, which creates a FileIO by its class name. Other locations go to Hadoop. */
    public DurableFileIO() {}

    DurableFileIO(Map<String, String> catalogProperties, @Nullable FileIO remote) {
        this.properties.putAll(catalogProperties);
        this.remote = remote;
    }

    @Override
    public void initialize(Map<String, String> catalogProperties) {
        properties.putAll(catalogProperties);
    }

    @Override
    public Map<String, String> properties() {
        return Map.copyOf(properties);
    }

    @Override
    public InputFile newInputFile(String location) {
        return isLocal(location) ? new LocalFile(location) : remote().newInputFile(location);
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return isLocal(location) ? new LocalFile(location) : remote().newInputFile(location, length);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return isLocal(location) ? new LocalFile(location).toOutputFile() : remote().newOutputFile(location);
    }

    @Override
    public void deleteFile(String location) {
        if (!isLocal(location)) {
            remote().deleteFile(location);
            return;
        }
        try {
            Files.deleteIfExists(LocalFile.pathOf(location));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot delete " + location, e);
        }
    }

    boolean isLocal(String location) {
        if (location.startsWith(LocalFile.SCHEME)) {
            return true;
        }
        int colon = location.indexOf(':');
        if (colon > 0 && location.lastIndexOf('/', colon) < 0) {
            return false;
        }
        Boolean local = bareIsLocal;
        if (local == null) {
            local = HadoopSettings.defaultsToLocalFiles(properties);
            bareIsLocal = local;
        }
        return local;
    }

    private synchronized FileIO remote() {
        if (remote == null) {
            remote = CatalogUtil.loadFileIO(HADOOP_FILE_IO, properties, HadoopSettings.configuration(properties));
        }
        return remote;
    }
}
