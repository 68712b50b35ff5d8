package dev.tidewater.testkit.internal;

import java.io.InvalidObjectException;
import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;

/** A serializable reference to state in this JVM. The state lives for as long as some live object refers to it. */
public final class Shared<T> implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Map<UUID, WeakReference<Shared<?>>> LIVE = Collections.synchronizedMap(new WeakHashMap<>());

    private final UUID id = UUID.randomUUID();
    private final transient T state;

    private Shared(T state) {
        this.state = state;
    }

    public static <T> Shared<T> of(T state) {
        Shared<T> shared = new Shared<>(state);
        LIVE.put(shared.id, new WeakReference<>(shared));
        return shared;
    }

    public T state() {
        return state;
    }

    public String id() {
        return id.toString();
    }

    private Object readResolve() throws InvalidObjectException {
        WeakReference<Shared<?>> reference = LIVE.get(id);
        Shared<?> original = reference == null ? null : reference.get();
        if (original == null) {
            throw new InvalidObjectException(
                    "In-memory connectors and faults work only in the JVM that made them, while it still holds them");
        }
        return original;
    }
}
