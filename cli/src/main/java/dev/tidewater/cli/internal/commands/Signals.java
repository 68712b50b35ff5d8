package dev.tidewater.cli.internal.commands;

import dev.tidewater.PipelineException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/**
 * Catches SIGTERM and SIGINT in place of the JVM. A shutdown hook would not do: those of Spark and Flink run at the same
 * time, and stop the engine before its last commit.
 */
public final class Signals {
    private Signals() {}

    /** Gives the signals back when it is closed. */
    public interface Caught extends AutoCloseable {
        @Override
        void close();
    }

    // The JDK exports sun.misc.Signal for this use, but javac warns of any mention of it, and cannot be told not to.
    static Caught catchAll(Runnable action) {
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Method handle = signalType.getMethod("handle", signalType, handlerType);
            Object handler = Proxy.newProxyInstance(
                    Signals.class.getClassLoader(), new Class<?>[] {handlerType}, (proxy, method, args) -> {
                        if (method.getDeclaringClass() != handlerType) {
                            return method.invoke(action, args);
                        }
                        action.run();
                        return null;
                    });
            List<Object[]> before = new ArrayList<>();
            for (String name : List.of("TERM", "INT")) {
                Object signal = signalType.getConstructor(String.class).newInstance(name);
                before.add(new Object[] {signal, handle.invoke(null, signal, handler)});
            }
            return () -> restore(handle, before);
        } catch (ReflectiveOperationException e) {
            throw new PipelineException(
                    "This JVM lets no program catch signals. Run it without -Xrs, and with the module jdk.unsupported",
                    e);
        }
    }

    private static void restore(Method handle, List<Object[]> handlers) {
        try {
            for (Object[] signalAndHandler : handlers) {
                handle.invoke(null, signalAndHandler);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
