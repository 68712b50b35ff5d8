package dev.tidewater.benchmarks.spark;

import org.apache.spark.sql.jdbc.JdbcDialect;

/** Spark has no dialect for SingleStore's URLs, and would put the names of columns in double quotes. */
final class SingleStoreDialect extends JdbcDialect {
    private static final long serialVersionUID = 1L;

    @Override
    public boolean canHandle(String url) {
        return url.startsWith("jdbc:singlestore:");
    }

    @Override
    public String quoteIdentifier(String name) {
        return "`" + name + "`";
    }
}
