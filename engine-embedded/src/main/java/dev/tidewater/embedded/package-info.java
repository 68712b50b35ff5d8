/** Runs pipelines on threads of this JVM. */
@NullMarked
package dev.tidewater.embedded;

import org.jspecify.annotations.NullMarked;
