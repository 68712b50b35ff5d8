package dev.tidewater.internal.reject;

import dev.tidewater.DeadLetters;
import dev.tidewater.PipelineException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.Supplier;

/** A leaky bucket: each dead letter fills it by one, and each record drains it by the share that may be bad. */
public final class Flood {
    private final DeadLetters limits;
    private double level;

    public Flood(DeadLetters limits) {
        this.limits = limits;
    }

    /**
     * Takes the counts of some more records.
     *
     * @param last what to say of the last dead letter, as a sentence
     */
    public void observe(long records, long letters, Supplier<String> last) {
        level = Math.max(0, level + letters - limits.share() * records);
        if (level > limits.burst()) {
            throw new PipelineException(String.format(
                    Locale.ROOT,
                    "too many records are bad: the dead letters exceed %s%% of the records by more than %,d. %sFix"
                            + " the cause, or allow more with DeadLetters.to(...).stopAbove(share, more).",
                    BigDecimal.valueOf(limits.share()).movePointRight(2).toPlainString(),
                    limits.burst(),
                    last.get()));
        }
    }
}
