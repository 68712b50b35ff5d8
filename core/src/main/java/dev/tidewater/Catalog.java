package dev.tidewater;

import java.io.Serializable;

/** A set of named tables. It is an immutable description that holds no connection, and prints no secret. */
public interface Catalog extends Serializable {
    /** The name by which plans and errors call this catalog. */
    String name();

    /** Refers to a table, such as {@code db.clicks}, which need not exist yet. */
    TableRef table(String name);
}
