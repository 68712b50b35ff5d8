/**
 * Runs pipelines on threads of this JVM.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.embedded;

import org.jspecify.annotations.NullMarked;
