package dev.tidewater.spi;

import dev.tidewater.Catalog;
import dev.tidewater.PipelineException;
import java.util.Map;

/** A catalog that Iceberg's own runtime for an engine can open, so that the engine's SQL reaches its tables. */
public interface IcebergBackedCatalog extends Catalog {
    /** The properties that Iceberg's {@code CatalogUtil} takes. They may hold secrets: never print them. */
    Map<String, String> icebergProperties();

    /** The error to throw when an action on the catalog has failed. It shows none of the catalog's secrets. */
    PipelineException explain(String action, RuntimeException failure);
}
