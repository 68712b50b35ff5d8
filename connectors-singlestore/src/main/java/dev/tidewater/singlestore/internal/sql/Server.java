package dev.tidewater.singlestore.internal.sql;

import com.singlestore.jdbc.Configuration;
import com.singlestore.jdbc.Driver;
import dev.tidewater.Secret;
import java.io.Serializable;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How to connect. The URL and the properties may hold passwords, so only the hosts are ever printed. */
public record Server(String url, Map<String, Secret> properties) implements Serializable {
    private static final String MODE = "(?i:(?:sequential|load-?balance|failover):)?";
    private static final String HOST = "(?:[\\w.-]+|\\[[\\w.:]+])(?::\\d+)?";
    // After anything but &, a password would be part of another option's value, which errors quote.
    private static final String OPTIONS = "(?:\\?(?!.*[;,? ](?i:\\w*password)=).*)?";
    private static final Pattern URL = Pattern.compile(
            "jdbc:singlestore:" + MODE + "//(" + HOST + "(?:," + HOST + ")*)(?:/([^?@;&]*))?" + OPTIONS);
    private static final String SETTINGS =
            "sql_select_limit=18446744073709551615,sql_mode='STRICT_ALL_TABLES,ONLY_FULL_GROUP_BY'";
    private static final String UNICODE = "SET NAMES utf8mb4";

    public Server {
        // The driver's own complaint would quote the URL.
        if (!URL.matcher(url).matches()) {
            throw new IllegalArgumentException(
                    "A SingleStore URL reads jdbc:singlestore://host:port/database?option=value&option=value."
                            + " With several hosts, sequential: or loadbalance: may stand before the //");
        }
        properties = Map.copyOf(properties);
    }

    public Server with(String property, Secret value) {
        Map<String, Secret> more = new HashMap<>(properties);
        more.put(property, value);
        return new Server(url, more);
    }

    /** The database that the URL names. */
    @Nullable
    String database() {
        String database = parts().group(2);
        return database == null || database.isEmpty() ? null : database;
    }

    /** The settings are the driver's to send, so that they also hold after it has failed over to another host. */
    com.singlestore.jdbc.Connection connect() throws SQLException {
        Properties revealed = new Properties();
        properties.forEach((key, value) -> revealed.setProperty(key, value.reveal()));
        Configuration asked = Configuration.parse(url, revealed);
        String variables = asked.sessionVariables() == null ? "" : asked.sessionVariables() + ",";
        com.singlestore.jdbc.Connection connection = Driver.connect(asked.toBuilder()
                .sessionVariables(variables + SETTINGS)
                .initSql(UNICODE)
                .autocommit(true)
                .transactionReplay(false)
                .tinyInt1isBit(false)
                .build());
        if (asked.initSql() != null) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(asked.initSql());
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
        }
        return connection;
    }

    @Override
    public String toString() {
        return "SingleStore at " + parts().group(1);
    }

    private MatchResult parts() {
        return URL.matcher(url).results().findFirst().orElseThrow();
    }
}
