package dev.tidewater;

import dev.tidewater.internal.route.AnchorCommitter;
import dev.tidewater.internal.route.NameTemplate;
import dev.tidewater.internal.route.Routing;
import dev.tidewater.internal.route.Rule;
import dev.tidewater.spi.Lanes;
import dev.tidewater.spi.LeaseStore;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.Upsert;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * A sink that sends each row to one of many tables, which it creates as they are needed, and writes exactly once. It is
 * immutable: each method returns a changed copy.
 *
 * <pre>{@code
 * .write(Routes.byField(lake, "type", "events.{value}").eachTable(table -> table.partitionedBy("day(ts)")))
 * }</pre>
 *
 * <p>The position is kept in a small table without rows, the {@linkplain #anchor anchor}. A row must get the same
 * table each time that it is read: after a commit that was cut short, a run stops if one does not, until {@link
 * PipelinePosition#accept()}. What a record puts into a name is up to 200 ASCII letters, digits, {@code _} and
 * {@code -}; anything else, and null, makes it a bad record.
 */
public final class Routes implements Sink {
    private static final long serialVersionUID = 1L;
    private static final int DEFAULT_MOST_TABLES = 1000;
    private static final String DEFAULT_NAMESPACE = "tidewater";
    private static final String ANCHOR_TABLE = ".tidewater_routes";
    private static final List<String> VALUE = List.of("value");

    private final Routing routing;

    private Routes(Routing routing) {
        this.routing = routing;
    }

    /**
     * A table for each topic. Where columns come from the messages, each topic has its own.
     *
     * @param names such as {@code "db.{topic}"}. The dots in a topic become {@code _}.
     */
    public static Routes byTopic(Catalog catalog, String names) {
        return byTopic(catalog, ".*", names);
    }

    /**
     * The same, with the groups of a pattern: {@code byTopic(lake, "pg\\.(\\w+)\\.(\\w+)", "{1}.{2}")}. The messages of a
     * topic that it does not match are bad records.
     */
    public static Routes byTopic(Catalog catalog, String pattern, String names) {
        Pattern topics = Pattern.compile(pattern);
        List<String> gaps = IntStream.rangeClosed(0, topics.matcher("").groupCount())
                .mapToObj(group -> group == 0 ? Rule.TopicTemplate.WHOLE : Integer.toString(group))
                .toList();
        NameTemplate template = NameTemplate.of(names, gaps);
        return of(catalog, new Rule.TopicTemplate(topics, template), template.namespace());
    }

    /** The same, with a function from a topic to its table's full name. Several topics may share a table. */
    public static Routes byTopic(Catalog catalog, Mapper<String, String> names) {
        return of(catalog, new Rule.TopicFunction(Objects.requireNonNull(names, "names")), Optional.empty());
    }

    /**
     * A table for each value of a top-level column, in lower case. Where columns come from the messages, each value has
     * its own.
     *
     * @param names such as {@code "db.events_{value}"}
     */
    public static Routes byField(Catalog catalog, String field, String names) {
        NameTemplate template = NameTemplate.of(names, VALUE);
        return of(catalog, new Rule.Field(Objects.requireNonNull(field, "field"), template), template.namespace());
    }

    /**
     * A table for each result of a SQL expression, in lower case. All the tables get the same columns.
     *
     * @param names such as {@code "db.sales_{value}"}
     */
    public static Routes byExpression(Catalog catalog, String expression, String names) {
        NameTemplate template = NameTemplate.of(names, VALUE);
        Rule rule = new Rule.Expression(Objects.requireNonNull(expression, "expression"), template);
        return of(catalog, rule, template.namespace());
    }

    /** Sets each table up: {@code eachTable(table -> table.partitionedBy("day(ts)").upsert("id"))}. None may overwrite. */
    public Routes eachTable(Mapper<TableRef, TableRef> setUp) {
        return with(Objects.requireNonNull(setUp, "setUp"), routing.anchorName(), routing.most(), routing.evolves());
    }

    /**
     * Names the table that holds the position, which pipelines may share. By default it is {@code tidewater_routes}, in
     * the namespace that the names begin with, or else in the namespace {@code tidewater}.
     */
    public Routes anchor(String table) {
        return with(routing.setUp(), Objects.requireNonNull(table, "table"), routing.most(), routing.evolves());
    }

    /** Sets how many tables the pipeline may write to in all its runs together; 1,000 by default. One more stops it. */
    public Routes atMost(int tables) {
        if (tables < 1) {
            throw new IllegalArgumentException("Routes need at least 1 table: " + tables);
        }
        return with(routing.setUp(), routing.anchorName(), tables, routing.evolves());
    }

    @Override
    public Routes evolving() {
        return with(routing.setUp(), routing.anchorName(), routing.most(), true);
    }

    @Override
    public Optional<Upsert> upserting() {
        return routing.table(sampleName()).upserting();
    }

    @Override
    public Optional<Lanes> lanes() {
        if (routing.rule() instanceof Rule.Field rule) {
            // The records that lack the field have a lane too, and no table.
            return Optional.of(new Lanes(rule.field(), (int) Math.min(Integer.MAX_VALUE, routing.most() + 1L)));
        }
        // Topics are not named by data, and several may share a table.
        return routing.rule() instanceof Rule.ByTopic
                ? Optional.of(new Lanes(null, Integer.MAX_VALUE))
                : Optional.empty();
    }

    @Override
    public SinkCommitter openCommitter(String pipeline, Schema input) {
        SinkCommitter anchor = openPositions(pipeline);
        try {
            // Otherwise the input is that of just one table, which its first row checks.
            if (!routing.evolves() || lanes().isEmpty()) {
                if (routing.rule() instanceof Rule.ByValue rule) {
                    rule.keys(input);
                }
                routing.side(sampleName()).sink().openCommitter(pipeline, input).close();
            }
            return anchor;
        } catch (RuntimeException e) {
            anchor.close();
            throw e;
        }
    }

    @Override
    public SinkCommitter openPositions(String pipeline) {
        // A catalog whose tables cannot be routes is refused before it is reached.
        routing.side(sampleName());
        Schema noRows = new Schema(Types.NestedField.optional(
                1, "unused", Types.StringType.get(), "This table has no rows. It keeps routed pipelines' positions."));
        Sink anchor = routing.catalog().table(routing.anchorName());
        return new AnchorCommitter(anchor.openCommitter(pipeline, noRows), routing);
    }

    @Override
    public LeaseStore openLease(String pipeline) {
        return routing.catalog().table(routing.anchorName()).openLease(pipeline);
    }

    @Override
    public String toString() {
        return "routes " + routing.rule() + " in catalog " + routing.catalog().name()
                + upserting().map(upsert -> ", " + upsert).orElse("") + ", anchored in " + routing.anchorName();
    }

    /** A route that is never created, to ask and to check. */
    private String sampleName() {
        return routing.anchorName().replaceFirst("[^.]*$", "any_route_table");
    }

    private Routes with(Mapper<TableRef, TableRef> setUp, String anchor, int most, boolean evolves) {
        return new Routes(new Routing(routing.catalog(), routing.rule(), setUp, anchor, most, evolves));
    }

    private static Routes of(Catalog catalog, Rule rule, Optional<String> namespace) {
        String anchor = namespace.orElse(DEFAULT_NAMESPACE) + ANCHOR_TABLE;
        return new Routes(new Routing(
                Objects.requireNonNull(catalog, "catalog"), rule, table -> table, anchor, DEFAULT_MOST_TABLES, false));
    }
}
