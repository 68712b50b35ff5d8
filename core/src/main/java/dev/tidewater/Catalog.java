package dev.tidewater;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * Named tables, in namespaces that may be nested. It is an immutable description that holds no connection, and prints
 * no secret. Each method that lists, creates, describes or drops connects for that one call, and throws a
 * {@link PipelineException} that names the cause.
 *
 * <p>Names are full and dotted, such as {@code sales.eu.orders}. Those that are returned can be passed back as they are.
 */
public interface Catalog extends Serializable {
    /** The name by which plans and errors call this catalog. */
    String name();

    /** Refers to a table, such as {@code db.clicks}, which need not exist yet. */
    TableRef table(String name);

    /** The top-level namespaces, sorted. */
    List<String> namespaces();

    /** The namespaces directly inside one that exists, sorted. */
    List<String> namespaces(String parent);

    /** Whether the namespace exists. */
    boolean hasNamespace(String name);

    /** Creates a namespace that does not exist, and its parents where they are missing. */
    default void createNamespace(String name) {
        createNamespace(name, Map.of());
    }

    /** The same, with properties for the innermost namespace. */
    void createNamespace(String name, Map<String, String> properties);

    /** Creates a namespace unless it exists, and returns whether it did. */
    boolean createNamespaceIfMissing(String name);

    /** Describes a namespace that exists. */
    NamespaceInfo describeNamespace(String name);

    /** Drops a namespace that exists, and holds no table and no namespace. */
    void dropNamespace(String name);

    /** Drops an empty namespace if it exists, and returns whether it did. */
    boolean dropNamespaceIfExists(String name);

    /** The tables directly inside a namespace that exists, sorted. */
    List<String> tables(String namespace);

    /** Whether the table exists. */
    boolean hasTable(String name);

    /**
     * Creates a table that does not exist, and its namespaces where they are missing. To partition it or give it
     * properties, use {@link TableRef#create}.
     *
     * @param columns such as {@code "id long not null, name string"}
     */
    default void createTable(String name, String columns) {
        table(name).create(columns);
    }

    /** Describes a table that exists. */
    TableInfo describeTable(String name);

    /** Drops a table that exists, with the positions of the pipelines that write to it. Its files stay. */
    void dropTable(String name);

    /** Drops a table if it exists, and returns whether it did. Its files stay. */
    boolean dropTableIfExists(String name);

    /** Drops a table if it exists and deletes its files, which cannot be undone. Returns whether it existed. */
    boolean purgeTableIfExists(String name);
}
