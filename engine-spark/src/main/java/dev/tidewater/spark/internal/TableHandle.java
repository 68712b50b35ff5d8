package dev.tidewater.spark.internal;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Gives Spark a table object, which its readers and writers take only as a format's name and text options. Spark looks
 * the table up within {@code load}, {@code save} or {@code start}, so the handle can be closed after that call.
 */
public final class TableHandle implements AutoCloseable {
    public static final String FORMAT = Provider.class.getName();

    private static final String OPTION = "handle";
    private static final Map<String, Table> OPEN = new ConcurrentHashMap<>();

    private final String id = UUID.randomUUID().toString();

    public TableHandle(Table table) {
        OPEN.put(id, table);
    }

    public Map<String, String> options() {
        return Map.of(OPTION, id);
    }

    @Override
    public void close() {
        OPEN.remove(id);
    }

    /** Made by Spark, from its name. */
    public static final class Provider implements TableProvider {
        @Override
        @SuppressWarnings("deprecation") // The form in which this method must answer.
        public StructType inferSchema(CaseInsensitiveStringMap options) {
            return find(options).schema();
        }

        @Override
        public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
            return find(options);
        }

        private static Table find(Map<String, String> options) {
            Table table = OPEN.get(options.getOrDefault(OPTION, ""));
            if (table == null) {
                throw new IllegalArgumentException("This format is for SparkEngine's own use");
            }
            return table;
        }
    }
}
