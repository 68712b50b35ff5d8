package dev.tidewater.testkit;

import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Source;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class MemorySourceTest extends SourceSuite {
    private static final Schema SCHEMA = new Schema(required(1, "word", Types.StringType.get()));

    @Override
    protected Source newSource(List<List<String>> splits) {
        MemorySource source = MemorySource.of(SCHEMA).divisible();
        for (int i = 0; i < splits.size(); i++) {
            String split = "split-" + i;
            for (String word : splits.get(i)) {
                source.append(split, word);
                source.skip(split, word.endsWith("9") ? 3 : 0);
            }
            source.appendTombstone(split);
        }
        return source;
    }

    @Test
    void aCopySeesWhatIsAppendedLater() {
        MemorySource source = MemorySource.of(SCHEMA);
        MemorySource copy = Descriptions.copy(source);

        source.append("a", "word");

        assertThat(copy.rows()).containsExactly(Row.of("a", 0, "word"));
    }
}
