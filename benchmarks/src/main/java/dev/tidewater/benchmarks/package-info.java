/** Runs Tidewater and its peers as whole processes, checks what they wrote, and compares their costs. */
@NullMarked
package dev.tidewater.benchmarks;

import org.jspecify.annotations.NullMarked;
