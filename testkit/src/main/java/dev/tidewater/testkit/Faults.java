package dev.tidewater.testkit;

import dev.tidewater.PipelineException;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.spi.TransientException;
import dev.tidewater.testkit.internal.Shared;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Injects faults into any source and sink, before or during a run. It is a serializable handle to state in this JVM, so
 * it also works on a local Spark or a Flink mini-cluster. Thread-safe.
 *
 * <pre>{@code
 * Faults faults = Faults.create();
 * Pipeline pipeline = Pipeline.named("clicks").read(faults.around(source)).write(faults.around(sink));
 * faults.at(Step.AFTER_COMMIT).once().failTransiently();
 * Fault outage = faults.at(Step.READ).after(3).failTransiently();   // until outage.heal()
 * }</pre>
 */
public final class Faults implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Shared<State> shared = Shared.of(new State());

    private Faults() {}

    /** A new set with no faults in it. */
    public static Faults create() {
        return new Faults();
    }

    /** The same source, subject to these faults. */
    public Source around(Source source) {
        return new FaultySource(source, this);
    }

    /** The same sink, subject to these faults. */
    public Sink around(Sink sink) {
        return FaultySink.around(sink, this);
    }

    /** Begins a fault that strikes every call at this step, from now until it is healed. */
    public Plan at(Step step) {
        return new Plan(shared.state(), step, 0, Long.MAX_VALUE);
    }

    /** Makes the next commit time out without reaching the destination, and keeps it to arrive later. */
    public LateCommit delayNextCommit() {
        LateCommit late = new LateCommit();
        shared.state().nextLateCommit.set(late);
        return late;
    }

    /** How many calls have reached this step, whether or not a fault struck them. */
    public long calls(Step step) {
        return shared.state().calls.getOrDefault(step, 0L);
    }

    /** Heals every fault. */
    public void healAll() {
        shared.state().faults.forEach(Fault::heal);
        shared.state().nextLateCommit.set(null);
    }

    void reach(Step step) {
        shared.state().calls.merge(step, 1L, Long::sum);
        shared.state().faults.forEach(fault -> fault.onCall(step));
    }

    void divertIfDelayed(Runnable commit) {
        LateCommit late = shared.state().nextLateCommit.getAndSet(null);
        if (late != null) {
            late.depart(commit);
            throw new TransientException("injected time-out of a commit that is still on its way", null);
        }
    }

    /** Which calls a fault will strike. It is immutable, and nothing is injected until an effect is chosen. */
    public static final class Plan {
        private final State state;
        private final Step step;
        private final long callsToSpare;
        private final long times;

        private Plan(State state, Step step, long callsToSpare, long times) {
            if (callsToSpare < 0 || times < 1) {
                throw new IllegalArgumentException(
                        "A fault spares 0 or more calls and strikes 1 or more, not " + callsToSpare + " and " + times);
            }
            this.state = state;
            this.step = step;
            this.callsToSpare = callsToSpare;
            this.times = times;
        }

        /** Lets this many calls pass first. */
        public Plan after(long calls) {
            return new Plan(state, step, calls, times);
        }

        /** Strikes one call. */
        public Plan once() {
            return times(1);
        }

        /** Strikes this many calls. */
        public Plan times(long calls) {
            return new Plan(state, step, callsToSpare, calls);
        }

        /** Throws a {@link TransientException}, which an engine rides out. */
        public Fault failTransiently() {
            return inject(Fault.Effect.TRANSIENT);
        }

        /** Throws a plain {@link PipelineException}, which ends the run. */
        public Fault failPermanently() {
            return inject(Fault.Effect.PERMANENT);
        }

        /** Blocks the caller until the fault is healed, and then lets the call go on. */
        public Fault hold() {
            return inject(Fault.Effect.HOLD);
        }

        private Fault inject(Fault.Effect effect) {
            Fault fault = new Fault(step, effect, callsToSpare, times);
            state.faults.add(fault);
            return fault;
        }
    }

    private static final class State {
        final List<Fault> faults = new CopyOnWriteArrayList<>();
        final Map<Step, Long> calls = new ConcurrentHashMap<>();
        final AtomicReference<@Nullable LateCommit> nextLateCommit = new AtomicReference<>();
    }
}
