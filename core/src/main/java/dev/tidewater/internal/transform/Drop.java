package dev.tidewater.internal.transform;

import dev.tidewater.Transform;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.internal.expression.SelectItem;
import dev.tidewater.spi.Stage;
import java.util.List;
import org.apache.iceberg.Schema;

/** Removes top-level columns. A name that is not there is refused: a misspelling would let private data through. */
public record Drop(List<String> columns) implements Transform {
    public Drop {
        columns = List.copyOf(columns);
    }

    @Override
    public Stage bind(Schema input) {
        List<SelectItem> items = SelectItem.all(input);
        for (String column : columns) {
            int index = Formula.quoting(toString(), () -> Formula.indexOf(input.columns(), column));
            items.removeIf(item -> item.field().equals(input.columns().get(index)));
        }
        return new Projection(this, items);
    }

    @Override
    public String toString() {
        return "drop " + String.join(", ", columns);
    }
}
