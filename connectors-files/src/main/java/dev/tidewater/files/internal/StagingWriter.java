package dev.tidewater.files.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.FileFormat;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.FileEncoder;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.LongSupplier;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Writes one task's rows to hidden files, one at a time, each up to the target size. */
final class StagingWriter implements SinkWriter {
    private final Plan plan;
    private final LongSupplier memoryLimit;
    private final Folder folder;
    private final FileEncoder encoder;
    private final List<Staged> finished = new ArrayList<>();
    private final List<String> unflushed = new ArrayList<>();
    private @Nullable OpenFile file;
    private @Nullable RuntimeException failure;

    /** What is written, and where. */
    record Plan(Location location, Layout layout, FileFormat format, Schema input, WriteOptions options)
            implements SinkWriter.Factory {
        @Override
        public SinkWriter open(LongSupplier memoryLimit) {
            return new StagingWriter(this, memoryLimit);
        }
    }

    private StagingWriter(Plan plan, LongSupplier memoryLimit) {
        this.plan = plan;
        this.memoryLimit = memoryLimit;
        folder = Folder.open(plan.location());
        encoder = plan.format().encoderFor(plan.input());
    }

    @Override
    public void write(Batch batch) {
        guarded(() -> {
            if (batch.size() == 0) {
                return;
            }
            boolean isFirst = file == null;
            if (file == null) {
                String id = UUID.randomUUID().toString();
                unflushed.add(plan.layout().staged(id));
                file = new OpenFile(
                        folder, plan.layout(), id, encoder, plan.options().compression());
            }
            try {
                file.write(batch, memoryLimit.getAsLong());
            } catch (BadRecordException e) {
                if (isFirst) {
                    dropEmptyFile(file);
                }
                throw e;
            }
            if (file.estimatedBytes() >= plan.options().targetBytes()) {
                finishFile();
            }
        });
    }

    @Override
    public boolean isFull() {
        return !finished.isEmpty();
    }

    @Override
    public List<Staged> flush() {
        guarded(this::finishFile);
        List<Staged> files = List.copyOf(finished);
        finished.clear();
        unflushed.clear();
        return files;
    }

    @Override
    public void close() {
        try (folder;
                encoder) {
            try {
                if (file != null) {
                    file.abandon();
                }
            } finally {
                folder.delete(unflushed);
            }
        } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger(StagingWriter.class).debug("Could not give up files in {}", plan.location(), e);
        }
    }

    private void dropEmptyFile(OpenFile empty) throws IOException {
        file = null;
        empty.abandon();
        folder.delete(List.of(unflushed.remove(unflushed.size() - 1)));
    }

    private void finishFile() throws IOException {
        if (file != null) {
            finished.add(file.finish());
            file = null;
        }
    }

    private void guarded(Step step) {
        if (failure == null) {
            try {
                step.run();
                return;
            } catch (BadRecordException e) {
                // The file has taken nothing of the batch.
                throw e;
            } catch (IOException e) {
                failure = folder.fault(e);
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        throw failure;
    }

    private interface Step {
        void run() throws IOException;
    }
}
