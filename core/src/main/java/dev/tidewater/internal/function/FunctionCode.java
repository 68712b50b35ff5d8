package dev.tidewater.internal.function;

import dev.tidewater.Mapper;
import dev.tidewater.PipelineException;
import dev.tidewater.value.Utf8;
import java.io.IOException;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A function's jar, checked and ready to travel. */
public final class FunctionCode implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int MAX_LISTED = 10;

    private final String origin;
    private final byte[] jar;
    private @Nullable String className;
    private transient @Nullable Method entry;

    private FunctionCode(String origin, byte[] jar, @Nullable String className) {
        this.origin = origin;
        this.jar = jar;
        this.className = className;
    }

    /** Reads the file, checks its digest, and compiles it if it is source. */
    public static FunctionCode fetch(Location location, @Nullable String sha256, @Nullable String className) {
        try {
            byte[] file = location.read();
            if (sha256 != null && !sha256.equals(digest(file))) {
                throw new PipelineException("its SHA-256 is " + digest(file) + ", not " + sha256);
            }
            boolean isJar = file.length > 2 && file[0] == 'P' && file[1] == 'K' && file[2] < '\t';
            return new FunctionCode(location.toString(), isJar ? file : compile(file), className);
        } catch (PipelineException | IOException e) {
            throw unusable(location.toString(), e);
        }
    }

    /** Makes an instance of the function, for one thread. */
    public Mapper<String, String> instantiate() {
        try {
            Method method = entry();
            method.setAccessible(true);
            MethodHandle handle = MethodHandles.lookup().unreflect(method);
            Class<?> owner =
                    Class.forName(className, true, method.getDeclaringClass().getClassLoader());
            if (Modifier.isStatic(method.getModifiers())) {
                return text -> call(handle, text);
            }
            Constructor<?> constructor = owner.getDeclaredConstructor();
            constructor.setAccessible(true);
            MethodHandle bound = handle.bindTo(constructor.newInstance());
            return text -> call(bound, text);
        } catch (InvocationTargetException | ExceptionInInitializerError e) {
            throw unusable(origin, new PipelineException("creating it threw " + e.getCause(), e.getCause()));
        } catch (NoSuchMethodException e) {
            throw unusable(origin, new PipelineException(className + " has no constructor without arguments", e));
        } catch (PipelineException | IOException | ReflectiveOperationException | LinkageError e) {
            throw unusable(origin, e);
        }
    }

    private static @Nullable String call(MethodHandle function, String text) throws Exception {
        try {
            return (String) function.invokeExact(text);
        } catch (Exception | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new InvocationTargetException(e);
        }
    }

    private synchronized Method entry() throws IOException, ClassNotFoundException {
        if (entry == null) {
            JarLoader loader = new JarLoader(jar);
            if (className == null) {
                className = findClass(loader);
            } else if (!loader.classNames().contains(className)) {
                throw new PipelineException("it has no class " + className + " among " + listed(loader.classNames()));
            }
            entry = only(entries(loader.loadClass(className)), "");
        }
        return entry;
    }

    private static String findClass(JarLoader loader) throws ClassNotFoundException {
        List<String> instances = new ArrayList<>();
        List<String> statics = new ArrayList<>();
        String unloadable = "";
        for (String name : loader.classNames()) {
            try {
                Class<?> type = loader.loadClass(name);
                if (!type.isAnonymousClass() && !entries(type).isEmpty()) {
                    (Function.class.isAssignableFrom(type) ? instances : statics).add(name);
                }
            } catch (LinkageError e) {
                // A bundled library may refer to classes that it can do without.
                unloadable = ". " + name + " could not be loaded: " + e;
            }
        }
        return only(instances.isEmpty() ? statics : instances, unloadable);
    }

    private static List<Method> entries(Class<?> type) {
        boolean isFunction = Function.class.isAssignableFrom(type);
        return Arrays.stream(type.getMethods())
                .filter(method -> method.getReturnType() == String.class
                        && Arrays.equals(method.getParameterTypes(), new Class<?>[] {String.class}))
                .filter(method -> isFunction
                        ? method.getName().equals("apply") && !Modifier.isAbstract(type.getModifiers())
                        : Modifier.isStatic(method.getModifiers()))
                .toList();
    }

    private static <T> T only(List<T> candidates, String hint) {
        if (candidates.isEmpty()) {
            throw new PipelineException("it has no class that implements Function<String, String>, and no public static"
                    + " method from String to String" + hint);
        }
        if (candidates.size() > 1) {
            throw new PipelineException("it could mean any of " + listed(candidates)
                    + ". Name a class that has just one function, with .className(...)");
        }
        return candidates.get(0);
    }

    private static String listed(List<?> items) {
        return items.size() <= MAX_LISTED ? items.toString() : items.subList(0, MAX_LISTED) + " and more";
    }

    private static byte[] compile(byte[] source) throws IOException {
        if (Utf8.validUntil(source, 0, source.length) < source.length) {
            throw new PipelineException("it is neither a jar nor Java source in UTF-8");
        }
        // Asked before the compiler's API is touched, since a small runtime lacks that too.
        if (ModuleLayer.boot().findModule("jdk.compiler").isEmpty()) {
            throw new PipelineException("it is source code, and this Java runtime has no compiler. Run on a JDK, or"
                    + " compile the function and give its jar");
        }
        return SourceCompiler.compile(source);
    }

    private static String digest(byte[] file) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(file));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static PipelineException unusable(String origin, Throwable cause) {
        String reason = cause instanceof PipelineException ? cause.getMessage() : cause.toString();
        return new PipelineException("Cannot use the function at " + origin + ": " + reason, cause);
    }
}
