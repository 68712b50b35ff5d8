package dev.tidewater.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.PipelineException;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PositionTest {
    private static final Position POSITION = new Position(
            "run", 3, "c7", "table", new SourcePosition(Map.of("cluster", "k"), Map.of("t-1", 40L, "t-0", 41L)));
    private static final String VERSION_1 = "{\"version\":1,\"owner\":\"run\",\"generation\":3,\"commit\":\"c7\","
            + "\"destination\":\"table\",\"source\":{\"cluster\":\"k\"},\"offsets\":{\"t-0\":41,\"t-1\":40}}";

    @Test
    void theStoredFormNeverChanges() {
        assertThat(POSITION.toJson()).isEqualTo(VERSION_1);
        assertThat(Position.fromJson(VERSION_1)).isEqualTo(POSITION);
    }

    @Property(seed = "1", tries = 200)
    void anyNamesAndOffsetsSurviveOnOneLine(
            @ForAll String text, @ForAll Map<String, String> identity, @ForAll Map<String, Long> offsets) {
        Position position = new Position(text, 1, text, text, new SourcePosition(identity, offsets));

        assertThat(position.toJson()).doesNotContain("\n");
        assertThat(Position.fromJson(position.toJson())).isEqualTo(position);
    }

    @Test
    void unknownFieldsAreIgnored() {
        assertThat(Position.fromJson(VERSION_1.replace("\"owner\"", "\"more\":[{\"a\":1.5},null],\"owner\"")))
                .isEqualTo(POSITION);
    }

    @Test
    void aLaterVersionAsksForALaterRelease() {
        assertThatThrownBy(() -> Position.fromJson("{\"version\":2}")).hasMessageContaining("Run a later release");
    }

    static Stream<String> damaged() {
        return Stream.concat(
                Stream.of("41.5", "\"41\"", "null", "9223372036854775808")
                        .map(offset -> VERSION_1.replace("41", offset)),
                Stream.of("[]", "{}", VERSION_1.replace("offsets", "other")));
    }

    @ParameterizedTest
    @MethodSource("damaged")
    void damageIsReportedWithTheText(String json) {
        assertThatThrownBy(() -> Position.fromJson(json))
                .isInstanceOf(PipelineException.class)
                .hasMessageStartingWith("The stored position is damaged")
                .hasMessageEndingWith(json);
    }

    @Test
    void noPartOfAPositionPassesForOne() {
        for (int length = 0; length < VERSION_1.length(); length++) {
            damageIsReportedWithTheText(VERSION_1.substring(0, length));
        }
    }
}
