package dev.tidewater.cli.internal.commands;

/** Arguments that do not fit together. */
final class Mistake extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    Mistake(String message) {
        super(message);
    }

    static void unless(boolean holds, String message) {
        if (!holds) {
            throw new Mistake(message);
        }
    }
}
