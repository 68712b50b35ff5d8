/**
 * Tests for pipelines, connectors and engines: conformance suites, in-memory connectors and fault injection.
 *
 * @serial exclude
 */
@NullMarked
package dev.tidewater.testkit;

import org.jspecify.annotations.NullMarked;
