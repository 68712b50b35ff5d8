package dev.tidewater.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Source;
import dev.tidewater.text.Json;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InferredJsonFilesTest {
    @TempDir
    Path folder;

    @Test
    void everyRecordOfEveryFileCounts() {
        write("a.jsonl", "{'n':1}\n\n{'n':2.5}\n");
        write("b.json", "[\n  {'n': 'x',\n   'ok': true}\n]");
        Source source = source();

        assertThat(Reading.schema(source)).isEqualTo("n double, n_string string, ok boolean");
        assertThat(Reading.rowsInPieces(source, 7))
                .containsExactlyInAnyOrder("1.0|null|null", "2.5|null|null", "null|x|true");
    }

    @Test
    void aLaterFileWithANewFieldIsABadRecordThatSaysWhatToDo() {
        write("a.jsonl", "{'n':1}\n");
        Source source = source();
        assertThat(Reading.schema(source)).isEqualTo("n long");
        write("b.jsonl", "{'n':2}\n{'late':1}\n");

        assertThatThrownBy(() -> Reading.rows(source))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("b.jsonl", "line 2: field 'late'", "Start it again");
    }

    @Test
    void filesThatGiveNoColumnSayWhy() {
        write("a.jsonl", "{'n':null}\n");
        assertThatThrownBy(() -> source().schema()).hasMessageContaining("no record in the files has a value");

        write("b.jsonl", "{n:1}\n");
        assertThatThrownBy(() -> source().schema())
                .hasMessageContainingAll("b.jsonl", "expected a key in double quotes");
    }

    private void write(String name, String text) {
        Disk.write(folder.resolve(name), text.replace('\'', '"'));
    }

    private Source source() {
        return FileSet.at(folder).format(Json.inferred());
    }
}
