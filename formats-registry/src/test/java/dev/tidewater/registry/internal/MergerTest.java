package dev.tidewater.registry.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergerTest {
    private static final List<String> NAMES = List.of("a", "A", "b", "a_int", "a_string", "a_struct");
    private static final List<String> TYPES = List.of("int", "long", "string", "decimal(5,2)", "decimal(20,2)");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a int not null | b float | a int, b float
            a float, b long | a double, b int | a double, b long
            a decimal(5,2) | a decimal(20,2) | a decimal(20,2)
            a decimal(5,2) | a decimal(5,3) | a decimal(5,2), a_decimal_5_3 decimal(5,3)
            a long | a double | a long, a_double double
            a list<int> | a list<long> | a list<long>
            a list<int> | a list<string> | a list<int>, a_list list<string>
            a map<int,int> | a map<long,int> | a map<int,int>, a_map map<long,int>
            a list<struct<x:int>> | a list<struct<x:string>> | a list<struct<x:int, x_string:string>>
            a int | a string, a_string string | a int, a_string string, a_string_2 string
            """)
    void mergingAddsAndWidens(String first, String second, String expected) {
        Shape columns = Target.parse("");
        new Merger().merge(shape(first), columns, "");
        new Merger().merge(shape(second), columns, "");

        assertThat(Schemas.describe(columns.toSchema())).isEqualTo(expected);
    }

    @Property(seed = "1", tries = 300)
    void storedColumnsKeepTheirPlacesAndHoldEveryVersionThatWasMerged(@ForAll long seed) {
        Random random = new Random(seed);
        List<Shape> versions = new ArrayList<>();
        String text = "";
        for (int i = 0; i < 5; i++) {
            versions.add(shape(fields(random, 2, " ")));
            Shape columns = Target.parse(text);
            new Merger().merge(versions.get(i), columns, "");
            assertKept(Target.parse(text), columns);
            text = Target.print(columns);
        }
        for (Shape version : versions) {
            Merger again = new Merger();
            again.merge(version, Target.parse(text), "");
            assertThat(again.firstChange()).isNull();
            assertThat(Target.learned(text).place(version, Target.parse(text), ""))
                    .doesNotHaveDuplicates()
                    .doesNotContain(Merger.NONE);
        }
    }

    private static void assertKept(Shape before, Shape after) {
        assertThat(after.name).isEqualTo(before.name);
        for (int i = 0; i < before.children.size(); i++) {
            assertKept(before.children.get(i), after.children.get(i));
        }
    }

    private static String fields(Random random, int depth, String separator) {
        List<String> names = new ArrayList<>(NAMES);
        Collections.shuffle(names, random);
        return names.stream()
                .limit(1 + random.nextInt(3))
                .map(name -> name + separator + type(random, depth))
                .collect(Collectors.joining(", "));
    }

    private static String type(Random random, int depth) {
        return switch (depth == 0 ? -1 : random.nextInt(5)) {
            case 0 -> "struct<" + fields(random, depth - 1, ":") + ">";
            case 1 -> "list<" + type(random, depth - 1) + ">";
            default -> TYPES.get(random.nextInt(TYPES.size()));
        };
    }

    private static Shape shape(String columns) {
        return Shape.of(Schemas.parse(columns));
    }
}
