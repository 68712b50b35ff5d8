package dev.tidewater.benchmarks.contender;

/** What a contender does with each row on its way. The SQL is the same for all of them, and fits every shape. */
public enum Steps {
    NONE,
    /** Keeps the rows that meet {@link #CONDITION}. */
    FILTER,
    /** Adds {@link #COLUMN}. */
    COMPUTE,
    FILTER_COMPUTE,
    /** Adds {@link #COLUMN} by a Java lambda. */
    LAMBDA;

    /** Four rows in five meet it. */
    public static final String CONDITION = "user_id % 5 <> 0";

    public static final String COLUMN = "account";

    /** The value of {@link #COLUMN}, a long. */
    public static final String EXPRESSION = "user_id * 100 + user_id % 97";

    /** {@link #CONDITION} in Java. */
    public static boolean keeps(long user) {
        return user % 5 != 0;
    }

    /** {@link #EXPRESSION} in Java. */
    public static long compute(long user) {
        return user * 100 + user % 97;
    }

    /** Whether rows are dropped. */
    public boolean filters() {
        return this == FILTER || this == FILTER_COMPUTE;
    }

    /** Whether the column is added. */
    public boolean computes() {
        return this != NONE && this != FILTER;
    }

    /** These steps as a query of a table. */
    public String query(String table) {
        return "SELECT *" + (computes() ? ", " + EXPRESSION + " AS " + COLUMN : "") + " FROM " + table
                + (filters() ? " WHERE " + CONDITION : "");
    }
}
