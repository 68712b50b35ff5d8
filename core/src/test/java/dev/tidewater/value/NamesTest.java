package dev.tidewater.value;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.PipelineException;
import java.util.List;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
    private static final List<Types.NestedField> FIELDS = List.of(
            optional(1, "ID", Types.LongType.get()),
            optional(2, "id", Types.LongType.get()),
            optional(3, "Url", Types.StringType.get()));

    @ParameterizedTest
    @CsvSource({"ID, 0", "id, 1", "url, 2", "URL, 2", "ur, -1"})
    void findsTheExactNameOrElseTheOnlyOneInAnotherCase(String name, int index) {
        assertThat(Names.indexOf(FIELDS, name)).isEqualTo(index);
    }

    @Test
    void refusesANameThatCouldMeanTwoFields() {
        assertThatThrownBy(() -> Names.indexOf(FIELDS, "Id"))
                .isInstanceOf(PipelineException.class)
                .hasMessage("'Id' could mean 'ID' or 'id'");
    }
}
