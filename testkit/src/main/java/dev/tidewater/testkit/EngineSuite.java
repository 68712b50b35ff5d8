package dev.tidewater.testkit;

import dev.tidewater.Engine;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;

/**
 * What every {@link Engine} must do. Extend it in a JUnit test class and give the engine, whose tasks must run in this
 * JVM:
 *
 * <pre>{@code
 * class MyEngineTest extends EngineSuite {
 *     protected Engine engine() { return MyEngine.local(); }
 * }
 * }</pre>
 *
 * <p>The suite starts about 35 jobs, two at a time at most. It waits for conditions and asserts nothing about time, and
 * {@link Engine#start} may return before the run has claimed the pipeline.
 */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
public abstract class EngineSuite extends OperationsTests {}
