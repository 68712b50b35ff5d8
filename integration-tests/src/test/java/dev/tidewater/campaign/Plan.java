package dev.tidewater.campaign;

import dev.tidewater.endtoend.EngineJvm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The faults that strike one pipeline, in order. The pipeline has one kind of sink, and starts on the given engine. */
record Plan(EngineJvm engine, Target target, long seed, List<Step> steps) {
    /** A fault, and the engine that runs the pipeline afterwards. */
    record Step(Kind kind, EngineJvm next) {}

    /** Shares the faults out over each pair of an engine and a sink, by the weights of the kinds that can strike it. */
    static List<Plan> all(Options options) {
        int total = 0;
        for (Target target : options.sinks()) {
            for (EngineJvm engine : options.engines()) {
                total += deck(options, engine, target).size();
            }
        }
        List<Plan> plans = new ArrayList<>();
        for (Target target : options.sinks()) {
            for (EngineJvm engine : options.engines()) {
                List<Kind> deck = deck(options, engine, target);
                if (!deck.isEmpty()) {
                    int share = (int) Math.ceil((double) options.faults() * deck.size() / total);
                    plans.add(deal(options, engine, target, deck, share));
                }
            }
        }
        return plans;
    }

    String name() {
        return engine + "/" + target;
    }

    private static List<Kind> deck(Options options, EngineJvm engine, Target target) {
        List<Kind> deck = new ArrayList<>();
        options.kinds().forEach(kind -> deck.addAll(Collections.nCopies(kind.weight(engine, target), kind)));
        return deck;
    }

    private static Plan deal(Options options, EngineJvm engine, Target target, List<Kind> deck, int share) {
        Random random = new Random(options.seed() * 1_000_003 + (engine + "/" + target).hashCode());
        List<Step> steps = new ArrayList<>();
        for (int dealt = 0; dealt < share; dealt++) {
            if (dealt % deck.size() == 0) {
                Collections.shuffle(deck, random);
            }
            Kind kind = deck.get(dealt % deck.size());
            EngineJvm guest =
                    options.engines().get(random.nextInt(options.engines().size()));
            boolean visits = guest == EngineJvm.EMBEDDED || random.nextInt(20) == 0;
            if (kind.replacesProcess() && guest != engine && visits) {
                steps.add(new Step(kind, guest));
                steps.add(new Step(Kind.KILL, engine));
            } else {
                steps.add(new Step(kind, engine));
            }
        }
        return new Plan(engine, target, random.nextLong(), steps);
    }
}
