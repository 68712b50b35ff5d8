package dev.tidewater.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Flow;
import dev.tidewater.Format;
import dev.tidewater.Pipeline;
import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Decoder;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class TransformDriverTest {
    private final MemorySource source = MemorySource.of(Scenario.SCHEMA);
    private final Flow flow = Pipeline.named("numbers").read(source);
    private final TransformDriver evens = TransformDriver.of(flow.transform(new Scenario.KeepMultiples("n", 2)));

    @Test
    void rowsComeOutTransformedAndByName() {
        assertThat(evens.rows(List.of(4L), List.of(5L), List.of(2L))).containsExactly(Map.of("n", 4L), Map.of("n", 2L));
        assertThat(evens.rows()).isEmpty();
    }

    @Test
    void aNullValueIsKept() {
        assertThat(TransformDriver.of(flow).rows(Collections.singletonList(null)))
                .containsExactly(Collections.singletonMap("n", null));
    }

    @Test
    void messagesAreDecodedAndTombstonesDropped() {
        assertThat(evens.messages(new Digits(Scenario.SCHEMA), "10", null, "11", "12"))
                .containsExactly(Map.of("n", 10L), Map.of("n", 12L));
    }

    @Test
    void aBadMessageIsNamedByItsIndex() {
        assertThatExceptionOfType(BadRecordException.class)
                .isThrownBy(() -> evens.messages(new Digits(Scenario.SCHEMA), "10", "ten"))
                .withMessageStartingWith("Pipeline 'numbers' stopped at input, offset 1: \"ten\" is not a number.");
    }

    @Test
    void whatAnEngineRefusesAtStartIsRefused() {
        Flow capturing = flow.transform(new Scenario.Unserializable(new Thread()));

        assertThatThrownBy(() -> TransformDriver.of(capturing).rows())
                .hasMessageStartingWith("Pipeline 'numbers' cannot start: it holds a java.lang.Thread");
    }

    @Test
    void inputOfAnotherShapeIsRefused() {
        Format other = new Digits(new Schema(required(1, "m", Types.LongType.get())));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> evens.messages(other, "1"))
                .withMessageContaining("the columns [n] and the format gives [m]");
        assertThatThrownBy(() -> evens.rows(List.of(1L, 2L))).hasMessageContaining("has 2 values for 1 columns");
        assertThatThrownBy(() -> evens.rows(List.of(1)))
                .hasMessageContaining("Column 'n' is of type long, and cannot take the java.lang.Integer 1");
    }

    private record Digits(Schema schema) implements Format {
        @Override
        public Decoder decoder() {
            LongColumn column = new LongColumn();
            return new Decoder() {
                @Override
                public void decode(byte[] bytes, int offset, int length) {
                    String text = new String(bytes, offset, length, UTF_8);
                    if (!text.matches("\\d+")) {
                        throw new BadRecordException('"' + text + "\" is not a number");
                    }
                    column.append(Long.parseLong(text));
                }

                @Override
                public List<Column> columns() {
                    return List.of(column);
                }

                @Override
                public long skippedFields() {
                    return 0;
                }

                @Override
                public void clear() {
                    column.clear();
                }
            };
        }
    }
}
