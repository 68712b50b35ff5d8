package dev.tidewater.iceberg.internal.catalog;

import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.util.PropertyUtil;

/** The only class that names Hadoop's, and never in a signature, so that they load only when they are used. */
final class HadoopSettings {
    private static final String PREFIX = "hadoop.";

    private HadoopSettings() {}

    static boolean areGiven(Map<String, String> catalogProperties) {
        for (String key : catalogProperties.keySet()) {
            if (key.startsWith(PREFIX)) {
                return true;
            }
        }
        return false;
    }

    static Object configuration(Map<String, String> catalogProperties) {
        Configuration configuration = new Configuration();
        PropertyUtil.propertiesWithPrefix(catalogProperties, PREFIX).forEach(configuration::set);
        return configuration;
    }

    /** Whether Hadoop takes a path without a scheme to be on this machine. On a cluster it means HDFS. */
    static boolean defaultsToLocalFiles(Map<String, String> catalogProperties) {
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        ClassLoader loader = context != null ? context : HadoopSettings.class.getClassLoader();
        if (!areGiven(catalogProperties) && loader.getResource("core-site.xml") == null) {
            return true;
        }
        return ((Configuration) configuration(catalogProperties))
                .getTrimmed("fs.defaultFS", "file:")
                .startsWith("file:");
    }
}
