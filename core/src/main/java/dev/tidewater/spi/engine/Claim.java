package dev.tidewater.spi.engine;

import java.util.List;

/**
 * The right to commit, and the work that goes with it. Tasks of an earlier claim can no longer commit.
 *
 * @param work a range for every split that has anything left, from its stored offset
 * @param bounded whether the run ends with this work; if not, more splits may appear
 */
public record Claim(TaskSpec tasks, List<Assignment> work, boolean bounded) {}
