package dev.tidewater.iceberg.internal.catalog;

import dev.tidewater.NamespaceInfo;
import dev.tidewater.PipelineException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;

/** Lists, creates, describes and drops a catalog's namespaces, with the same answers from every kind of catalog. */
public record Namespaces(CatalogSettings settings) {
    private static final int MAX_NAMES_QUOTED = 5;

    /** Creates a namespace and its parents, where they are missing. */
    public static void ensure(SupportsNamespaces catalog, Namespace namespace) {
        create(catalog, namespace, Map.of());
    }

    public List<String> top() {
        return settings.isYetToBeCreated()
                ? List.of()
                : settings.call(
                        "Cannot list the namespaces of catalog " + settings,
                        catalog -> children(supporting(catalog), Namespace.empty()));
    }

    public List<String> inside(String parent) {
        return withExisting("list", parent, (catalog, namespace) -> children(supporting(catalog), namespace));
    }

    public List<String> tablesInside(String name) {
        return withExisting("list", name, Namespaces::tables);
    }

    public boolean exists(String name) {
        Namespace namespace = Identifiers.namespace(name);
        return !settings.isYetToBeCreated()
                && settings.call(
                        action("look for", name), catalog -> supporting(catalog).namespaceExists(namespace));
    }

    public boolean createIfMissing(String name, Map<String, String> properties) {
        Namespace namespace = Identifiers.namespace(name);
        return settings.call(action("create", name), catalog -> create(supporting(catalog), namespace, properties));
    }

    public NamespaceInfo describe(String name) {
        return withExisting(
                "describe",
                name,
                (catalog, namespace) -> new NamespaceInfo(
                        Identifiers.text(namespace), supporting(catalog).loadNamespaceMetadata(namespace)));
    }

    public boolean dropIfExists(String name) {
        Namespace namespace = Identifiers.namespace(name);
        return !settings.isYetToBeCreated()
                && settings.call(action("drop", name), catalog -> {
                    SupportsNamespaces namespaces = supporting(catalog);
                    if (!namespaces.namespaceExists(namespace)) {
                        return false;
                    }
                    List<String> held = Stream.concat(
                                    tables(catalog, namespace).stream(), children(namespaces, namespace).stream())
                            .limit(MAX_NAMES_QUOTED)
                            .toList();
                    if (!held.isEmpty()) {
                        throw new PipelineException(
                                action("drop", name) + ": it is not empty, for it holds " + String.join(", ", held));
                    }
                    return namespaces.dropNamespace(namespace);
                });
    }

    public PipelineException missing(String name) {
        return new PipelineException("Namespace " + settings + "." + name + " does not exist");
    }

    private <T> T withExisting(String verb, String name, BiFunction<Catalog, Namespace, T> step) {
        Namespace namespace = Identifiers.namespace(name);
        if (settings.isYetToBeCreated()) {
            throw missing(name);
        }
        return settings.call(action(verb, name), catalog -> {
            if (!supporting(catalog).namespaceExists(namespace)) {
                throw missing(name);
            }
            return step.apply(catalog, namespace);
        });
    }

    private static boolean create(SupportsNamespaces catalog, Namespace namespace, Map<String, String> properties) {
        if (namespace.isEmpty() || catalog.namespaceExists(namespace)) {
            return false;
        }
        ensure(catalog, Namespace.of(Arrays.copyOf(namespace.levels(), namespace.length() - 1)));
        try {
            // The REST client asks the map for a null key, which an immutable one refuses.
            catalog.createNamespace(namespace, new HashMap<>(properties));
            return true;
        } catch (RuntimeException e) {
            // Catalogs differ in what they throw at the loser of a race.
            if (!catalog.namespaceExists(namespace)) {
                throw e;
            }
            return false;
        }
    }

    private static List<String> children(SupportsNamespaces catalog, Namespace parent) {
        return catalog.listNamespaces(parent).stream()
                .map(Identifiers::text)
                .sorted()
                .toList();
    }

    private static List<String> tables(Catalog catalog, Namespace namespace) {
        return catalog.listTables(namespace).stream()
                .map(Identifiers::text)
                .sorted()
                .toList();
    }

    private SupportsNamespaces supporting(Catalog catalog) {
        if (catalog instanceof SupportsNamespaces namespaces) {
            return namespaces;
        }
        throw new PipelineException("Catalog " + settings + " does not manage namespaces");
    }

    private String action(String verb, String name) {
        return "Cannot " + verb + " namespace " + settings + "." + name;
    }
}
