package dev.tidewater.local.internal;

import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Every way in which a statement for SingleStore is changed on its way to MariaDB. */
final class StandInDialect {
    // From 8.7.1 on, the driver would set a variable that MariaDB lacks.
    private static final Map<String, String> DRIVERS_OWN = Map.of(
            "SELECT @@max_allowed_packet, @@aggregator_id, @@sql_select_limit, @@memsql_version",
            "SELECT @@max_allowed_packet, 1, @@sql_select_limit, '8.5.0'",
            "SELECT @@memsql_version;",
            "SELECT '8.5.0'",
            "select @@table_name_case_sensitivity",
            "select 1");

    private static final String NAME = "`(?:[^`]|``)*+`";
    private static final String NAMES = "\\(((?:" + NAME + "|, )*+)\\)";
    private static final Pattern DISTRIBUTION = Pattern.compile(", (?:SHARD|SORT) KEY " + NAMES);
    private static final Pattern PRIMARY_KEY = Pattern.compile(", PRIMARY KEY " + NAMES);
    private static final Pattern ONE_NAME = Pattern.compile(NAME);

    // SingleStore keeps a table's CREATE_TIME when it is altered. MariaDB does not, but it keeps InnoDB's id.
    private static final String CREATION = "SELECT CREATE_TIME,";
    private static final String INNODB_ID = "SELECT (SELECT MAX(TABLE_ID) FROM information_schema.INNODB_SYS_TABLES"
            + " WHERE BINARY NAME = CONCAT(BINARY CONVERT(TABLE_SCHEMA USING filename), '/',"
            + " BINARY CONVERT(TABLE_NAME USING filename))),";

    private StandInDialect() {}

    static String translate(String statement) {
        if (statement.startsWith("CREATE ")) {
            String plain = statement.replaceFirst("^CREATE ROWSTORE ", "CREATE ");
            return withShortKeys(DISTRIBUTION.matcher(plain).replaceAll(""));
        }
        if (statement.startsWith(CREATION)) {
            return INNODB_ID + statement.substring(CREATION.length());
        }
        return DRIVERS_OWN.getOrDefault(statement, statement);
    }

    // MariaDB takes no key of unlimited length.
    private static String withShortKeys(String create) {
        Matcher key = PRIMARY_KEY.matcher(create);
        String changed = create;
        if (key.find()) {
            for (MatchResult column : ONE_NAME.matcher(key.group(1)).results().toList()) {
                changed = changed.replace(column.group() + " LONGTEXT", column.group() + " VARCHAR(255)")
                        .replace(column.group() + " LONGBLOB", column.group() + " VARBINARY(255)");
            }
        }
        return changed;
    }
}
