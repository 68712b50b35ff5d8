package dev.tidewater.benchmarks.load;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/** Takes readings of this process, and appends them to a file, so that they do not grow the heap that they measure. */
record Probe(String file, long startNanos) implements Serializable {
    private static final double KB = 1024;
    private static final double MB = KB * KB;

    Probe(Path file) {
        this(file.toString(), System.nanoTime());
    }

    void note(Gauge gauge, double value) throws IOException {
        Reading reading = new Reading((System.nanoTime() - startNanos) / 1e9, gauge, value);
        Files.writeString(Path.of(file), reading.line(), CREATE, APPEND);
    }

    void sample() throws IOException, JMException {
        // Before the collection, which closes some of what was left open.
        note(Gauge.DESCRIPTORS, (double) ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class)
                .getOpenFileDescriptorCount());
        note(Gauge.THREADS, ManagementFactory.getThreadMXBean().getThreadCount());
        System.gc();
        note(Gauge.HEAP, heapAfterCollection() / MB);
        // The C library keeps what the JIT compilers have freed, and that would hide a leak or look like one.
        command("systemTrimNativeHeap", new Object[0], new String[0]);
        String tracked = command(
                "vmNativeMemory", new Object[] {new String[] {"summary"}}, new String[] {String[].class.getName()});
        double heap = number(tracked, "Java Heap \\(reserved=\\d+KB, committed=(\\d+)KB");
        note(Gauge.NATIVE, (number(tracked, "Total: reserved=\\d+KB, committed=(\\d+)KB") - heap) / KB);
        note(
                Gauge.RESIDENT,
                (number(Files.readString(Path.of("/proc/self/status")), "VmRSS:\\s+(\\d+) kB") - heap) / KB);
    }

    private static long heapAfterCollection() {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .map(MemoryPoolMXBean::getCollectionUsage)
                .mapToLong(usage -> usage.getUsed())
                .sum();
    }

    private static String command(String name, Object[] arguments, String[] types) throws JMException {
        return (String) ManagementFactory.getPlatformMBeanServer()
                .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), name, arguments, types);
    }

    private static double number(String text, String pattern) {
        Matcher found = Pattern.compile(pattern).matcher(text);
        if (!found.find()) {
            throw new IllegalStateException("Nothing matches " + pattern + " in " + text);
        }
        return Double.parseDouble(found.group(1));
    }
}
