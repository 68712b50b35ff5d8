package dev.tidewater.embedded;

import dev.tidewater.Engine;
import dev.tidewater.testkit.EngineSuite;

class EmbeddedEngineSuiteTest extends EngineSuite {
    @Override
    protected Engine engine() {
        return EmbeddedEngine.create();
    }
}
