package dev.tidewater.benchmarks.connect;

import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.management.AttributeNotFoundException;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.common.config.AbstractConfig;

/** Looks into the Connect worker that runs in this JVM. */
final class RunningWorker {
    static final String COMMIT_INTERVAL = "iceberg.control.commit.interval-ms";

    private RunningWorker() {}

    /** How many messages the sink's tasks have been handed. */
    static long messagesTaken() throws JMException {
        return taskMetric("sink-task-metrics", "sink-record-send-total").stream()
                .mapToLong(total -> ((Number) total).longValue())
                .sum();
    }

    static boolean anyTaskFailed() throws JMException {
        return taskMetric("connector-task-metrics", "status").contains("failed");
    }

    /** Sets the running coordinator's commit interval to zero. The sink offers no way to ask for a commit. */
    static void commitWithoutDelay() throws ReflectiveOperationException {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("iceberg-coord")) {
                Object coordinator = read(thread.getClass(), "coordinator", thread);
                Object config = read(coordinator.getClass(), "config", coordinator);
                @SuppressWarnings("unchecked")
                Map<String, Object> values = (Map<String, Object>) read(AbstractConfig.class, "values", config);
                values.put(COMMIT_INTERVAL, 0);
            }
        }
    }

    private static Object read(Class<?> type, String name, Object owner) throws ReflectiveOperationException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }

    private static List<Object> taskMetric(String group, String name) throws JMException {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        List<Object> values = new ArrayList<>();
        for (ObjectName task : server.queryNames(new ObjectName("kafka.connect:type=" + group + ",*"), null)) {
            try {
                values.add(server.getAttribute(task, name));
            } catch (InstanceNotFoundException | AttributeNotFoundException starting) {
                // A starting task registers its metrics one by one, and will be there at the next look.
                return List.of();
            }
        }
        return values;
    }
}
