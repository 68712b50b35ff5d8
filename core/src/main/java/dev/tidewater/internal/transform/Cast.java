package dev.tidewater.internal.transform;

import dev.tidewater.Transform;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.internal.expression.SelectItem;
import dev.tidewater.spi.Stage;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.Schema;

/** Gives a top-level column another type. */
public record Cast(String column, String type) implements Transform {
    public Cast {
        Objects.requireNonNull(column, "column");
        Objects.requireNonNull(type, "type");
    }

    @Override
    public Stage bind(Schema input) {
        Formula cast = Formula.cast(column, type, input);
        int index = Formula.indexOf(input.columns(), column);
        List<SelectItem> items = SelectItem.all(input);
        items.set(index, SelectItem.castOf(input.columns().get(index), cast));
        return new Projection(this, items);
    }

    @Override
    public String toString() {
        return "cast " + column + " to " + type;
    }
}
