package dev.tidewater.testkit;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.TransientException;
import java.util.concurrent.CountDownLatch;

/** A fault that has been injected. Thread-safe. */
public final class Fault {
    enum Effect {
        TRANSIENT,
        PERMANENT,
        HOLD
    }

    private final Step step;
    private final Effect effect;
    private final CountDownLatch healed = new CountDownLatch(1);
    private final long times;
    private long callsToSpare;
    private long strikes;

    Fault(Step step, Effect effect, long callsToSpare, long times) {
        this.step = step;
        this.effect = effect;
        this.callsToSpare = callsToSpare;
        this.times = times;
    }

    /** How many calls it has failed or held. */
    public synchronized long strikes() {
        return strikes;
    }

    /** Whether it has failed or held a call. */
    public boolean hasStruck() {
        return strikes() > 0;
    }

    /** Ends the fault, and lets the calls that it holds go on. */
    public void heal() {
        healed.countDown();
    }

    /** The message of the exception that it throws. */
    @Override
    public String toString() {
        return "injected fault at " + step;
    }

    void onCall(Step reached) {
        if (reached != step || !takeStrike()) {
            return;
        }
        switch (effect) {
            case TRANSIENT -> throw new TransientException(toString(), null);
            case PERMANENT -> throw new PipelineException(toString());
            case HOLD -> awaitHealing();
        }
    }

    private synchronized boolean takeStrike() {
        if (healed.getCount() == 0 || strikes == times || callsToSpare-- > 0) {
            return false;
        }
        strikes++;
        return true;
    }

    private void awaitHealing() {
        try {
            healed.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PipelineException("interrupted while held at " + step, e);
        }
    }
}
