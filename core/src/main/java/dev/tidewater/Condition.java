package dev.tidewater;

import java.io.Serializable;

/**
 * A test that travels with a pipeline to its tasks, under the same rules as a {@link Mapper}.
 *
 * @param <T> what it tests
 */
@FunctionalInterface
public interface Condition<T> extends Serializable {
    /** Whether to keep the record. */
    boolean test(T input) throws Exception;
}
