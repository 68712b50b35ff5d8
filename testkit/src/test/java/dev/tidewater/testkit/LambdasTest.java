package dev.tidewater.testkit;

import static dev.tidewater.testkit.ColumnStepsTest.ENGINE;
import static dev.tidewater.testkit.ColumnStepsTest.flow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Flow;
import dev.tidewater.Mapper;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Row;
import dev.tidewater.spi.TransientException;
import dev.tidewater.testkit.internal.AllTypes;
import dev.tidewater.value.Schemas;
import java.io.FileNotFoundException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.SocketTimeoutException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;

class LambdasTest {
    record Order(long orderId, List<Line> lines) {}

    record Line(String sku, int quantity) {}

    record Sale(long orderId, String sku) {}

    enum Size {
        SMALL,
        LARGE
    }

    private record Everything(
            boolean flag,
            Integer count,
            float ratio,
            double weight,
            BigDecimal price,
            Size size,
            UUID id,
            byte[] raw,
            LocalDate day,
            LocalTime time,
            LocalDateTime local,
            Instant at,
            Map<Size, List<Line>> nested) {}

    record Tree(List<Tree> children) {}

    record Sized(Size size, int n) {}

    @Test
    void mapTextChangesOrDropsAndLeavesNullsAndOtherColumns() {
        Flow flow = flow("id int, message string")
                .mapText(message -> message.isBlank() ? null : message.toUpperCase(Locale.ROOT));

        assertThat(TransformDriver.of(flow)
                        .rows(List.of(1, "a"), List.of(2, " "), Arrays.asList(3, null), List.of(4, "aé😀")))
                .hasToString("[{id=1, message=A}, {id=3, message=null}, {id=4, message=AÉ😀}]");
    }

    @Test
    void mapTextNeedsToKnowItsColumn() {
        Flow two = flow("a string, b string, n int");

        assertThatThrownBy(two.mapText(String::strip)::schema).hasMessageContaining("2 string columns");
        assertThatThrownBy(two.mapText("n", String::strip)::schema).hasMessageContaining("not string");
        assertThat(TransformDriver.of(two.mapText("b", String::strip)).rows(List.of(" a", " b", 1)))
                .hasToString("[{a= a, b=b, n=1}]");
    }

    @Test
    void whatALambdaThrowsIsABadRecordUnlessItIsAFaultInIo() {
        mapping(text -> Integer.valueOf(text).toString())
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("input, offset 0", "NumberFormatException")
                .hasCauseInstanceOf(NumberFormatException.class);
        mapping(text -> text.substring(0, 1))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("surrogate");
        mapping(text -> {
                    throw new UncheckedIOException(new SocketTimeoutException());
                })
                .isNotInstanceOf(BadRecordException.class)
                .hasCauseInstanceOf(TransientException.class);
        mapping(text -> {
                    throw new FileNotFoundException("rates");
                })
                .isNotInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("input, offset 0", "rates")
                .cause()
                .isExactlyInstanceOf(PipelineException.class);
    }

    @Test
    void aLambdaThatCannotTravelIsRefusedAtStart() {
        mapping(text -> text + this).hasMessageContainingAll("cannot start", "LambdasTest", "not serializable");
    }

    @Test
    void rowsAreFilteredMappedAndMultiplied() {
        Flow people = flow("id int, name string, unused binary");
        Flow greetings = people.filter(row -> !row.isNull("name"))
                .map("id long, greeting string", row -> row.with("greeting", "Hello, " + row.asString("name")));
        Flow words = greetings.flatMap(
                "word string, half decimal(3,1)",
                row -> Arrays.stream(row.asString("greeting").split(", "))
                        .map(word -> Row.of("word", word).with("half", row.asDouble("id") / 2))
                        .toList());

        List<?>[] input = {Arrays.asList(1, null, null), Arrays.asList(3, "Ann", null)};
        assertThat(TransformDriver.of(greetings).rows(input))
                .containsExactly(Map.of("id", 3L, "greeting", "Hello, Ann"));
        assertThat(TransformDriver.of(words).rows(input)).hasToString("[{word=Hello, half=1.5}, {word=Ann, half=1.5}]");
    }

    @Test
    void everyTypeSurvivesBeingReadAndSet() {
        MemorySource source = MemorySource.of(AllTypes.SCHEMA);
        source.append("a", AllTypes.values());
        source.append("a", AllTypes.nulls());
        MemorySink sink = MemorySink.create();

        ENGINE.run(Pipeline.named("p")
                .read(source)
                .map(Schemas.describe(AllTypes.SCHEMA), row -> {
                    Row copy = row;
                    for (String column : row.columns()) {
                        copy = copy.with(column, row.get(column));
                    }
                    return copy;
                })
                .write(sink));

        assertThat(sink.rows()).isNotEmpty().isEqualTo(source.rows());
    }

    @Test
    void aValueThatDoesNotFitIsABadRecordAndAMistakeInTheCodeIsNot() {
        Map<String, Mapper<Row, Row>> badRecords = Map.of(
                "'none' is null", row -> row.with("n", row.asInt("none")),
                "does not fit int", row -> row.with("n", row.asInt("big")),
                "'n' is 1.5, which does not fit int", row -> row.with("n", 1.5),
                "'n' is 5000000000", row -> row.with("n", row.asLong("big")),
                "'n' cannot be null", row -> row.with("n", null));
        Map<String, Mapper<Row, Row>> mistakes = Map.of(
                "no column 'bog'", row -> row.with("n", row.asInt("bog")),
                "no column 'm'", row -> row.with("m", 1),
                "no column 'n'", row -> row,
                "cannot be read as java.lang.String", row -> row.with("n", row.asString("big")),
                "cannot hold a java.lang.String", row -> row.with("n", "1"));

        badRecords.forEach((cause, function) ->
                mappingRows(function).isInstanceOf(BadRecordException.class).hasMessageContaining(cause));
        mistakes.forEach((cause, function) -> mappingRows(function)
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContaining(cause));
    }

    @Test
    void aRowThatIsKeptCannotShowAnotherRowsValues() {
        List<Row> kept = new ArrayList<>();
        Flow flow = flow("n int").filter(row -> kept.add(row) && kept.get(0).asInt("n") > 0);

        assertThatThrownBy(() -> TransformDriver.of(flow).rows(List.of(1), List.of(2)))
                .hasMessageContainingAll("offset 1", "had returned");
    }

    @Test
    void aRowMadeByHandReadsLikeARowOfABatch() {
        Row row = Row.of("n", 1).with("name", null).with("n", 2);

        assertThat(row.asLong("N")).isEqualTo(2);
        assertThat(row.isNull("name")).isTrue();
        assertThat(row).hasToString("{n=2, name=null}");
    }

    @Test
    void recordsFindTheirColumnsByName() {
        Flow orders = flow("note string, order_id int")
                .map(
                        "order_id int, lines list<struct<quantity:long, sku:string>>, note string",
                        row -> row.with("lines", List.of(new Line("a", 1), new Line("b", 2))));
        Flow sales = orders.filter(Order.class, order -> order.orderId() > 0)
                .flatMap(Order.class, Sale.class, order -> salesOf(order));

        assertThat(Schemas.describe(sales.schema())).isEqualTo("orderId long not null, sku string");
        assertThat(TransformDriver.of(sales).rows(List.of("", 0), List.of("", 7)))
                .hasToString("[{orderId=7, sku=a}, {orderId=7, sku=b}]");
    }

    @Test
    void aRecordOfEveryKindComesBackAsItWasWritten() {
        Flow flow = flow("size string, n int")
                .map(Sized.class, Everything.class, in -> everything(Instant.EPOCH.plusNanos(in.n())))
                .filter(Everything.class, read -> {
                    assertThat(read)
                            .usingRecursiveComparison()
                            .withComparatorForType(BigDecimal::compareTo, BigDecimal.class)
                            .isEqualTo(everything(Instant.EPOCH.plusNanos(1_000)));
                    return true;
                });

        assertThat(TransformDriver.of(flow).rows(List.of("SMALL", 1_000))).hasSize(1);
        assertThatThrownBy(() -> TransformDriver.of(flow).rows(List.of("SMALL", 1)))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("'at'", "truncatedTo");
        assertThatThrownBy(() -> TransformDriver.of(flow).rows(List.of("small", 0)))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("none of Size's [SMALL, LARGE]");
        assertThatThrownBy(() -> TransformDriver.of(flow).rows(Arrays.asList("SMALL", null)))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("Sized.n is a primitive int");
    }

    @Test
    void aRecordThatDoesNotFitIsRefusedAtStart() {
        assertThatThrownBy(flow("size string").filter(Sized.class, sized -> true)::schema)
                .hasMessageContaining("no column for Sized.n among [size]");
        assertThatThrownBy(flow("size string, n date").filter(Sized.class, sized -> true)::schema)
                .hasMessageContaining("'n' is of type date, which cannot be read as int");
        assertThatThrownBy(() -> flow("n int").map(Sized.class, Tree.class, sized -> null))
                .hasMessageContaining("Tree within itself");
    }

    private static List<Sale> salesOf(Order order) {
        return order.lines().stream()
                .map(line -> new Sale(order.orderId(), line.sku()))
                .toList();
    }

    private static Everything everything(Instant at) {
        return new Everything(
                true,
                null,
                0.1f,
                0.2,
                new BigDecimal("-12.345"),
                Size.LARGE,
                new UUID(1, -2),
                new byte[] {0, -1},
                LocalDate.of(1969, 1, 2),
                LocalTime.NOON,
                LocalDateTime.of(2024, 2, 29, 1, 2, 3),
                at,
                Map.of(Size.SMALL, Arrays.asList(new Line(null, 1), null)));
    }

    private static AbstractThrowableAssert<?, ?> mapping(Mapper<String, String> function) {
        return assertThatThrownBy(
                () -> TransformDriver.of(flow("text string").mapText(function)).rows(List.of("😀")));
    }

    private static AbstractThrowableAssert<?, ?> mappingRows(Mapper<Row, Row> function) {
        Flow flow = flow("big long, none int").map("n int not null", function);
        return assertThatThrownBy(() -> TransformDriver.of(flow).rows(Arrays.asList(5_000_000_000L, null)));
    }
}
