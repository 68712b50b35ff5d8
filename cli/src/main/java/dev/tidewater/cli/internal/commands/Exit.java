package dev.tidewater.cli.internal.commands;

/** Exit codes. */
final class Exit {
    static final int OK = 0;
    static final int FAILED = 1;
    static final int MISTAKE = 2;
    static final int UNFINISHED = 3;
    static final int TAKEN_OVER = 4;
    static final int INTERRUPTED = 130;

    private Exit() {}
}
