package dev.tidewater.internal.transform;

import dev.tidewater.Transform;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.internal.expression.SelectItem;
import dev.tidewater.spi.Stage;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.Schema;

/** Gives a top-level column another name. */
public record Rename(String from, String to) implements Transform {
    public Rename {
        Objects.requireNonNull(from, "from");
        Objects.requireNonNull(to, "to");
    }

    @Override
    public Stage bind(Schema input) {
        List<SelectItem> items = SelectItem.all(input);
        return new Projection(this, Formula.quoting(toString(), () -> {
            int index = Formula.indexOf(input.columns(), from);
            items.set(index, items.get(index).named(to));
            return items;
        }));
    }

    @Override
    public String toString() {
        return "rename " + from + " to " + to;
    }
}
