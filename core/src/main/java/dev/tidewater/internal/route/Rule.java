package dev.tidewater.internal.route;

import dev.tidewater.BadRecordException;
import dev.tidewater.Mapper;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.internal.transform.WithColumn;
import dev.tidewater.spi.ColumnPicker;
import dev.tidewater.spi.Stage;
import java.io.Serializable;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** How a row's table is chosen: a key is taken from the row, and the key gives a name. */
public sealed interface Rule extends Serializable {
    /**
     * The full name of a key's table.
     *
     * @throws BadRecordException if it has none
     */
    String table(@Nullable String key);

    /** A rule whose key is a message's topic. */
    sealed interface ByTopic extends Rule {}

    /** A rule whose key is computed from the row. */
    sealed interface ByValue extends Rule {
        /** Returns what gives each row of a batch its key. */
        Function<Batch, Column> keys(Schema input);
    }

    /** Fills a template with the topic, or with the groups of a pattern that matches all of it. */
    record TopicTemplate(Pattern topics, NameTemplate names) implements ByTopic {
        public static final String WHOLE = "topic";

        @Override
        public String table(@Nullable String key) {
            Matcher groups = topics.matcher(Objects.requireNonNull(key));
            if (!groups.matches()) {
                throw new BadRecordException("topic '" + key + "' does not match the routes' pattern " + topics);
            }
            return names.fill(gap -> {
                String text = groups.group(gap.equals(WHOLE) ? 0 : Integer.parseInt(gap));
                // Kafka itself refuses two topics that differ only in '.' and '_'.
                return NameTemplate.requirePart(
                        text == null ? null : text.replace('.', '_'), "{" + gap + "} of topic '" + key + "'");
            });
        }

        @Override
        public String toString() {
            return "by topic " + (topics.matcher("").groupCount() > 0 ? topics + " " : "") + "to " + names;
        }
    }

    /** Asks a user's function for the full name. */
    record TopicFunction(Mapper<String, String> names) implements ByTopic {
        @Override
        public String table(@Nullable String key) {
            String name;
            try {
                name = names.apply(Objects.requireNonNull(key));
            } catch (Exception e) {
                // It would fail for every record of the topic, so it is no record's fault.
                throw new PipelineException("the routes' function threw " + e + " for topic '" + key + "'", e);
            }
            String origin = "the name for topic '" + key + "'";
            if (name == null) {
                return NameTemplate.requirePart(null, origin);
            }
            for (String part : name.split("\\.", -1)) {
                NameTemplate.requirePart(part, "a part of " + origin);
            }
            return name;
        }

        @Override
        public String toString() {
            return "by topic with a lambda";
        }
    }

    /** Fills a template with a top-level column. */
    record Field(String field, NameTemplate names) implements ByValue {
        @Override
        public Function<Batch, Column> keys(Schema input) {
            return new ColumnPicker(input, field, Types.StringType.get(), "Routing")::pick;
        }

        @Override
        public String table(@Nullable String key) {
            return folded(names, key, "field '" + field + "'");
        }

        @Override
        public String toString() {
            return "by field " + field + " to " + names;
        }
    }

    /** Fills a template with the result of a SQL expression. */
    record Expression(String sql, NameTemplate names) implements ByValue {
        private static final String KEY = "_route";

        @Override
        public Function<Batch, Column> keys(Schema input) {
            Stage computed = new WithColumn(KEY, sql).bind(input);
            ColumnPicker text = new ColumnPicker(computed.schema(), KEY, Types.StringType.get(), "Routing");
            return batch -> text.pick(computed.apply(batch));
        }

        @Override
        public String table(@Nullable String key) {
            return folded(names, key, "the route " + sql);
        }

        @Override
        public String toString() {
            return "by " + sql + " to " + names;
        }
    }

    // Catalogs and file systems disagree on whether case counts, so no two of these names differ only in it.
    private static String folded(NameTemplate names, @Nullable String key, String origin) {
        String part = NameTemplate.requirePart(key, origin).toLowerCase(Locale.ROOT);
        return names.fill(gap -> part);
    }
}
