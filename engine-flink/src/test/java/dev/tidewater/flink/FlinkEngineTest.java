package dev.tidewater.flink;

import dev.tidewater.Engine;
import dev.tidewater.testkit.EngineSuite;
import java.util.Map;

class FlinkEngineTest extends EngineSuite {
    @Override
    protected Engine engine() {
        return FlinkEngine.on(TestCluster.shared().environment(Map.of()));
    }
}
