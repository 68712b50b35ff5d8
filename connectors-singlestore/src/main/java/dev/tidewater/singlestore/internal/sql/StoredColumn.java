package dev.tidewater.singlestore.internal.sql;

import java.io.Serializable;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column as the server describes it.
 *
 * @param declared the type in SQL, such as {@code varchar(20)} or {@code int(10) unsigned}
 * @param collation empty unless it holds text
 * @param hasDefault whether the server fills it in where a load leaves it out
 * @param autoIncrements whether it is {@code AUTO_INCREMENT}
 */
public record StoredColumn(
        String name,
        String declared,
        String collation,
        boolean nullable,
        boolean hasDefault,
        boolean autoIncrements,
        String comment)
        implements Serializable {
    private static final Pattern PARTS = Pattern.compile("(\\w*)(?:\\((\\d+)(?:, ?(\\d+))?\\))?");

    /** The types that are read and written alike. */
    public enum Kind {
        INTEGER,
        FLOAT,
        DOUBLE,
        DECIMAL,
        DATE,
        TIME,
        DATETIME,
        TEXT,
        JSON,
        ENUM,
        BYTES,
        OTHER
    }

    /** The type's name in lower case, without its arguments. */
    public String base() {
        return part(1).toLowerCase(Locale.ROOT);
    }

    /** The type's first argument, which is a length, a precision or the digits of a second; or else 0. */
    public int size() {
        return part(2).isEmpty() ? 0 : Integer.parseInt(part(2));
    }

    public int scale() {
        return part(3).isEmpty() ? 0 : Integer.parseInt(part(3));
    }

    public boolean isUnsigned() {
        return kind() != Kind.ENUM && declared.toLowerCase(Locale.ROOT).contains(" unsigned");
    }

    public Kind kind() {
        return switch (base()) {
            case "tinyint", "smallint", "mediumint", "int", "integer", "bigint" -> Kind.INTEGER;
            case "float" -> Kind.FLOAT;
            case "double" -> Kind.DOUBLE;
            case "decimal" -> Kind.DECIMAL;
            case "date" -> Kind.DATE;
            case "time" -> Kind.TIME;
            case "datetime", "timestamp" -> Kind.DATETIME;
            case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" -> Kind.TEXT;
            case "json" -> Kind.JSON;
            case "enum" -> Kind.ENUM;
            case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> Kind.BYTES;
            default -> Kind.OTHER;
        };
    }

    /** The width of an integer. */
    public int bits() {
        return switch (base()) {
            case "tinyint" -> Byte.SIZE;
            case "smallint" -> Short.SIZE;
            case "mediumint" -> 3 * Byte.SIZE;
            case "bigint" -> Long.SIZE;
            default -> Integer.SIZE;
        };
    }

    /** The same type, in the definition of another table's column. */
    public String sqlType() {
        if (kind() == Kind.JSON && !collation.isEmpty()) {
            return declared + " COLLATE " + collation;
        }
        return kind() == Kind.TEXT || kind() == Kind.ENUM
                ? declared + " CHARACTER SET " + collation.split("_", 2)[0] + " COLLATE " + collation
                : declared;
    }

    private String part(int group) {
        Matcher parts = PARTS.matcher(declared);
        return parts.lookingAt() ? Objects.requireNonNullElse(parts.group(group), "") : "";
    }
}
