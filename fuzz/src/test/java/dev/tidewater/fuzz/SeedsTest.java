package dev.tidewater.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SeedsTest {
    static Set<String> groups() {
        return Fuzz.GROUPS.keySet();
    }

    /** A seed that is refused would leave the fuzzer at the parser's door. */
    @ParameterizedTest
    @MethodSource("groups")
    void everySeedIsAcceptedAndAgreesWithItsOracle(String group) throws Exception {
        for (Target target : Fuzz.GROUPS.get(group).get()) {
            assertThat(target.seeds()).isNotEmpty();
            for (byte[] seed : target.seeds()) {
                assertThat(target.check(seed))
                        .as("%s takes %s", target, new String(seed, UTF_8))
                        .isTrue();
            }
        }
    }
}
