package dev.tidewater.iceberg.internal.read;

import dev.tidewater.iceberg.internal.commit.SameThreadExecutor;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.DeleteFilter;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;

/** The deletes of one data file, as Iceberg applies them. */
final class Deletes extends DeleteFilter<Record> {
    private final FileIO io;
    private final DeleteLoader loader;
    private final InternalRecordWrapper wrapper;

    /** The schema must hold each row's position, and the fields of every equality delete. */
    Deletes(FileScanTask task, Schema schema, FileIO io, DeleteLoader loader) {
        super(task.file().location(), task.deletes(), schema, schema);
        this.io = io;
        this.loader = loader;
        this.wrapper = new InternalRecordWrapper(requiredSchema().asStruct());
    }

    @Override
    protected StructLike asStructLike(Record record) {
        return wrapper.wrap(record);
    }

    @Override
    protected InputFile getInputFile(String location) {
        return io.newInputFile(location);
    }

    @Override
    protected DeleteLoader newDeleteLoader() {
        return loader;
    }

    /** Keeps delete files while there is memory for them, since one often applies to many data files. */
    static final class CachingLoader extends BaseDeleteLoader {
        private static final long MOST_BYTES = 64L << 20;

        private final Map<String, Object> cache = new HashMap<>();
        private long bytes;

        CachingLoader(FileIO io) {
            super(io::newInputFile, new SameThreadExecutor());
        }

        @Override
        protected boolean canCache(long size) {
            return size <= MOST_BYTES;
        }

        @Override
        @SuppressWarnings("unchecked") // A key is a delete file, which is always loaded as the same type.
        protected <V> V getOrLoad(String key, Supplier<V> load, long size) {
            Object value = cache.get(key);
            if (value == null) {
                if (bytes + size > MOST_BYTES) {
                    cache.clear();
                    bytes = 0;
                }
                value = load.get();
                cache.put(key, value);
                bytes += size;
            }
            return (V) value;
        }
    }
}
