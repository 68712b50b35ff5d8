package dev.tidewater.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Source;
import dev.tidewater.text.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFilesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'a':1,'s':'}\\'{'}\n{'a':2}",
                "\uFEFF\r\n{'a':1,'s':'}\\'{'}\r\n  \r\n{'a':2}\r\n\r\n",
                "{'a':1,'s':'}\\'{'}\r{'a':2}\r",
                "{\n  'a': 1,\n  's': '}\\'{'\n}\n{\n  'a': 2\n}\n",
                "[{'a':1,'s':'}\\'{'},{'a':2}]",
                "[\n  {\n    'a': 1,\n    's': '}\\'{', 'x': [{}]\n  },\n  {'a': 2}\n]\n"
            })
    void theseAllHoldTheSameRowsInPiecesOfAnySize(String text) {
        Source source = source(text);
        for (int length : List.of(1, 7, 1000)) {
            assertThat(Reading.rowsInPieces(source, length)).containsExactly("1|}\"{", "2|null");
        }
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                Arguments.of("{'a':1}\n\n{'a':'x'}\n", "line 3: field 'a' is \"x\""),
                Arguments.of("{'a':1}\n{'a':2", "line 2: the record is cut off"),
                Arguments.of("{'a':1}{'a':2}\n", "line 1: the record is not valid JSON"),
                Arguments.of("[{'a':1},\n{'a':2}", "line 2: the file is cut off"),
                Arguments.of("[{'a':1}\n{'a':2}]", "line 2: expected a comma"),
                Arguments.of("[1]", "line 1: expected a JSON object"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void anErrorNamesTheFileAndTheLine(String text, String cause) {
        assertThatThrownBy(() -> Reading.rows(source(text)))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("data.json", cause);
    }

    private Source source(String text) {
        return FileSet.at(Disk.write(folder.resolve("data.json"), text.replace('\'', '"')))
                .format(Json.of("a long, s string"));
    }
}
