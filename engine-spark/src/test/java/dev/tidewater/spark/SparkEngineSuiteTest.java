package dev.tidewater.spark;

import dev.tidewater.Engine;
import dev.tidewater.testkit.EngineSuite;

class SparkEngineSuiteTest extends EngineSuite {
    @Override
    protected Engine engine() {
        return SparkEngine.on(TestSession.SPARK);
    }
}
