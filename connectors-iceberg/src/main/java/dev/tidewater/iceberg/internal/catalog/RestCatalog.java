package dev.tidewater.iceberg.internal.catalog;

import org.apache.iceberg.rest.RESTCatalog;

/** Iceberg's REST catalog, which signs in again when its token is refused. Engines load this class by name. */
public final class RestCatalog extends RESTCatalog {
    public RestCatalog() {
        super(Reauthentication::client);
    }
}
