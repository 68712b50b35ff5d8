package dev.tidewater.examples;

import java.util.Optional;

/** Environment variables. An empty one counts as unset, since that is how templates leave one out. */
final class Environment {
    private Environment() {}

    static Optional<String> optional(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isBlank());
    }

    static String required(String name, String meaning) {
        return optional(name).orElseThrow(() -> new MissingVariableException("Set " + name + " to " + meaning + "."));
    }

    /** Its message is all that the user needs. */
    static final class MissingVariableException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        MissingVariableException(String message) {
            super(message);
        }
    }
}
