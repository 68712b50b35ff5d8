package dev.tidewater.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Engine;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.testkit.BrokenSink.Flaw;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.Test;

class SuitesCanFailTest {
    @Test
    void aSinkWithoutTheCompareAndSetIsCaught() {
        assertCaught(
                sinkSuite(Flaw.NO_COMPARE_AND_SET)::aCommitThatExpectsAnotherPositionIsRefused, "not the stored one");
        assertCaught(
                sinkSuite(Flaw.NO_COMPARE_AND_SET)::aReplayThatWasOvertakenIsRefusedAndDeletesNothing,
                "not the stored one");
    }

    @Test
    void aSinkThatAddsAReplayedCommitAgainIsCaught() {
        assertCaught(sinkSuite(Flaw.ADDS_A_REPLAY_AGAIN)::aReplayedCommitAddsNothing, "the replay's snapshot");
    }

    @Test
    void aSinkThatDeletesTheFilesOfARefusedReplayIsCaught() {
        assertCaught(
                sinkSuite(Flaw.DELETES_WHAT_IT_REFUSES)::aReplayThatWasOvertakenIsRefusedAndDeletesNothing,
                "names output that was discarded");
    }

    @Test
    void rowsThatArriveTwiceFailTheEngineSuite() {
        EngineSuite suite = new EngineWithoutStreamsTest() {
            @Override
            protected Engine engine() {
                return new BatchEngine(sink -> new BrokenSink(sink, Flaw.ADDS_A_REPLAY_AGAIN));
            }
        };

        assertCaught(suite::aRunRidesOutAFaultAtEveryStep, "the committed rows");
    }

    @Test
    void anEngineThatLacksStreamsAndDoesNotSaySoIsCaught() {
        EngineSuite suite = new EngineWithoutStreamsTest() {
            @Override
            protected Set<Capability> lacks() {
                return Set.of();
            }
        };

        assertThatThrownBy(suite::closeCommitsWhatWasRead).hasMessageContaining("runs no streams");
    }

    @Test
    void aReaderThatRunsPastItsRangeIsCaught() {
        SourceSuite suite = new MemorySourceTest() {
            @Override
            protected Source newSource(List<List<String>> splits) {
                return new InclusiveEnds(super.newSource(splits));
            }
        };

        assertThatThrownBy(suite::aReplayedRangeGivesExactlyItsRows)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("the offset of a row of split-0");
    }

    @Test
    void aPrintedSecretIsCaught() {
        SourceSuite suite = new MemorySourceTest() {
            @Override
            protected List<String> secrets() {
                return List.of("memory");
            }
        };

        assertCaught(suite::printsALineForThePlanWithoutSecrets, "not to contain");
    }

    private static void assertCaught(Runnable test, String message) {
        assertThatThrownBy(test::run).isInstanceOf(AssertionError.class).hasMessageContaining(message);
    }

    private static SinkSuite<Sink> sinkSuite(Flaw flaw) {
        return new MemorySinkTest() {
            @Override
            Sink wrap(Sink sink) {
                return new BrokenSink(sink, flaw);
            }
        };
    }

    private record InclusiveEnds(Source source) implements Source {
        @Override
        public Schema schema() {
            return source.schema();
        }

        @Override
        public SplitEnumerator openEnumerator() {
            return source.openEnumerator();
        }

        @Override
        public SplitReader openReader() {
            SplitReader reader = source.openReader();
            return new SplitReader() {
                @Override
                public void assign(List<SplitRange> ranges) {
                    reader.assign(ranges.stream()
                            .map(range -> new SplitRange(range.split(), range.from(), range.to() + 1))
                            .toList());
                }

                @Override
                public void poll(Duration timeout, Output output) {
                    reader.poll(timeout, output);
                }

                @Override
                public void close() {
                    reader.close();
                }
            };
        }
    }
}
