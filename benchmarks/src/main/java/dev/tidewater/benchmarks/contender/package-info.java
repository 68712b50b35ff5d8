/** What the harness shares with the contenders' processes. */
@NullMarked
package dev.tidewater.benchmarks.contender;

import org.jspecify.annotations.NullMarked;
