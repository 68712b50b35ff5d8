package dev.tidewater.spi.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.BadRecordException;
import dev.tidewater.TakenOverException;
import org.junit.jupiter.api.Test;

class FailuresTest {
    @Test
    void anotherLibrarysErrorKeepsItsClassName() {
        RuntimeException cause = new IllegalStateException("closed");

        assertThat(Failures.stopped("clicks", cause))
                .hasMessage("Pipeline 'clicks' stopped: java.lang.IllegalStateException: closed")
                .hasCause(cause);
    }

    @Test
    void aBadRecordWithoutAPlaceStillReadsWell() {
        assertThat(Failures.stopped("clicks", new BadRecordException("it is empty.")))
                .isInstanceOf(BadRecordException.class)
                .hasMessageStartingWith("Pipeline 'clicks' stopped at a record: it is empty.\n");
    }

    @Test
    void aTakeOverKeepsItsClassAtStartToo() {
        TakenOverException takenOver = new TakenOverException("clicks", "old", "new");

        assertThat(Failures.cannotStart("clicks", takenOver)).isSameAs(takenOver);
    }
}
