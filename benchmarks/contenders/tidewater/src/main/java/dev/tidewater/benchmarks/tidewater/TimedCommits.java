package dev.tidewater.benchmarks.tidewater;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.tidewater.Sink;
import dev.tidewater.spi.SinkCommitter;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;

/** Passes every call on to a sink or its committer, and notes in a file how long each snapshot took to commit. */
record TimedCommits(Object target, String file) implements InvocationHandler, Serializable {
    static Sink of(Sink sink, Path file) {
        return new TimedCommits(sink, file.toString()).as(Sink.class);
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        long start = System.nanoTime();
        Object result;
        try {
            result = method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
        if (method.getName().equals("commit") && result instanceof OptionalLong snapshot && snapshot.isPresent()) {
            long nanos = System.nanoTime() - start;
            Files.writeString(Path.of(file), snapshot.getAsLong() + "=" + nanos + "\n", CREATE, APPEND);
        }
        return result instanceof SinkCommitter ? new TimedCommits(result, file).as(SinkCommitter.class) : result;
    }

    private <T> T as(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this));
    }
}
