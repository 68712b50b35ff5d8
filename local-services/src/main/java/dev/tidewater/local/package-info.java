/** Real servers on the loopback interface, each in a process of its own, for tests, examples and benchmarks. */
@NullMarked
package dev.tidewater.local;

import org.jspecify.annotations.NullMarked;
