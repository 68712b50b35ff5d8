package dev.tidewater.local.internal;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** Runs another main class, and halts the JVM once the process that started it is gone. */
public final class Tether {
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(200);

    private Tether() {}

    /** Takes the parent's process id, the main class, and then that class's arguments. */
    public static void main(String[] args) throws Throwable {
        long parent = Long.parseLong(args[0]);
        Thread watcher = new Thread(() -> haltWhenOrphaned(parent), "tether");
        watcher.setDaemon(true);
        watcher.start();

        Method main = Class.forName(args[1]).getMethod("main", String[].class);
        main.setAccessible(true);
        MethodHandles.lookup().unreflect(main).asFixedArity().invoke(Arrays.copyOfRange(args, 2, args.length));
    }

    // Polls, because a thread blocked on standard input would hold up every normal exit of the JVM.
    private static void haltWhenOrphaned(long parent) {
        while (ProcessHandle.current().parent().map(ProcessHandle::pid).orElse(-1L) == parent) {
            LockSupport.parkNanos(CHECK_INTERVAL.toNanos());
        }
        Runtime.getRuntime().halt(1);
    }
}
