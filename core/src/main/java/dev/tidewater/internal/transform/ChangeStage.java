package dev.tidewater.internal.transform;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.Changes;
import dev.tidewater.spi.Stage;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;

/** Runs a {@link ChangePlan}. */
final class ChangeStage implements Stage {
    private final ChangePlan plan;
    private final Changes changes;
    private final Schema data;
    private final ChangeRows rows = new ChangeRows();
    private final ChangeRows.Writer writer;
    private final Picker keyed = new Picker();

    ChangeStage(ChangePlan plan) {
        this.plan = plan;
        changes = new Changes(plan.entry);
        data = ChangeRows.dataOf(plan.entry);
        writer = new ChangeRows.Writer(plan.output);
    }

    @Override
    public Schema schema() {
        return plan.output;
    }

    @Override
    public Batch apply(Batch input) {
        return applyWhole(input, ChangeRows.THROW);
    }

    @Override
    public Batch apply(Batch input, Consumer<Batch> earlier) {
        return applyFrom(0, input, earlier);
    }

    @Override
    public Batch apply(Batch input, Consumer<Batch> earlier, Consumer<BadRecordException> rejects) {
        Set<OptionalLong> reported = new HashSet<>();
        return applyWhole(input, error -> {
            if (reported.add(error.offset())) {
                rejects.accept(error);
            }
        });
    }

    private Batch applyWhole(Batch input, Consumer<BadRecordException> rejects) {
        Batch batch = input;
        for (Stage stage : plan.plain) {
            batch = SomeRows.applyWhole(stage, batch, rejects);
        }
        return asChanges(batch, rejects);
    }

    private Batch applyFrom(int stage, Batch input, Consumer<Batch> earlier) {
        if (stage == plan.plain.size()) {
            return asChanges(input, ChangeRows.THROW);
        }
        Batch rest = plan.plain.get(stage).apply(input, piece -> earlier.accept(applyFrom(stage + 1, piece, earlier)));
        return applyFrom(stage + 1, rest, earlier);
    }

    private Batch asChanges(Batch input, Consumer<BadRecordException> rejects) {
        if (plan.steps.isEmpty()) {
            return input;
        }
        Batch batch = input.with(data, rows.begin(input, changes, rejects));
        for (ChangeStep step : plan.steps) {
            batch = step.apply(batch, rows);
        }
        Batch result = batch;
        // A refused row that has no key can never have been stored.
        return writer.write(rows.retain(result, row -> !rows.isRefused(row) || hasKey(result, row), keyed), rows);
    }

    private boolean hasKey(Batch batch, int row) {
        for (int index : plan.keyIndexes) {
            if (batch.columns().get(index).isNull(row)) {
                return false;
            }
        }
        return true;
    }
}
