package dev.tidewater.internal.row;

import dev.tidewater.PipelineException;
import dev.tidewater.value.Names;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Method handles for a record's constructor and accessors, all of the type {@code (Object)Object}. */
final class Records {
    private static final MethodType ERASED = MethodType.genericMethodType(1);

    private Records() {}

    /** Takes the components as one array. */
    static MethodHandle constructor(Class<?> record) {
        Class<?>[] types = Arrays.stream(record.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        try {
            Constructor<?> canonical = record.getDeclaredConstructor(types);
            canonical.setAccessible(true);
            return MethodHandles.lookup()
                    .unreflectConstructor(canonical)
                    .asFixedArity()
                    .asSpreader(Object[].class, types.length)
                    .asType(ERASED);
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            throw closed(record, e);
        }
    }

    static MethodHandle accessor(RecordComponent component) {
        try {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            return MethodHandles.lookup().unreflect(accessor).asType(ERASED);
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            throw closed(component.getDeclaringRecord(), e);
        }
    }

    static @Nullable Object call(MethodHandle handle, Object argument) {
        try {
            return (Object) handle.invokeExact(argument);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
        }
    }

    /** The index of a component's field: by the usual rule, or else without underscores, as userId finds user_id. */
    static int fieldOf(RecordComponent component, List<Types.NestedField> fields) {
        int index = Names.indexOf(fields, component.getName());
        if (index != Names.ABSENT) {
            return index;
        }
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).name().replace("_", "").equalsIgnoreCase(component.getName())) {
                if (index != Names.ABSENT) {
                    throw new PipelineException(describe(component) + " could mean '"
                            + fields.get(index).name() + "' or '"
                            + fields.get(i).name() + "'");
                }
                index = i;
            }
        }
        if (index == Names.ABSENT) {
            throw new PipelineException("there is no column for " + describe(component) + " among "
                    + fields.stream().map(Types.NestedField::name).toList());
        }
        return index;
    }

    static String describe(RecordComponent component) {
        return component.getDeclaringRecord().getSimpleName() + "." + component.getName();
    }

    private static PipelineException closed(Class<?> record, Exception cause) {
        return new PipelineException(record.getName() + " is not open to Tidewater: " + cause.getMessage(), cause);
    }
}
