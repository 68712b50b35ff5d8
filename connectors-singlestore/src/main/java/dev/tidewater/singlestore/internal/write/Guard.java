package dev.tidewater.singlestore.internal.write;

import dev.tidewater.BadRecordException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a writer failed once it has failed, since its transaction is then gone. A bad record is no failure. */
final class Guard {
    private @Nullable RuntimeException failure;

    <T> T call(Supplier<T> step) {
        if (failure != null) {
            throw failure;
        }
        try {
            return step.get();
        } catch (BadRecordException e) {
            throw e;
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
    }

    void run(Runnable step) {
        call(() -> {
            step.run();
            return true;
        });
    }
}
