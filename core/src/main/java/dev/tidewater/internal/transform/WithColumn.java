package dev.tidewater.internal.transform;

import dev.tidewater.Transform;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.internal.expression.SelectItem;
import dev.tidewater.spi.Stage;
import dev.tidewater.value.Names;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.Schema;

/** Adds a computed column at the end, or puts it in the place of the one that has its name. */
public record WithColumn(String name, String expression) implements Transform {
    public WithColumn {
        Objects.requireNonNull(name, "name");
        Objects.requireNonNull(expression, "expression");
    }

    @Override
    public Stage bind(Schema input) {
        SelectItem computed = SelectItem.of(name, expression, input);
        List<SelectItem> items = SelectItem.all(input);
        int index = Formula.quoting(toString(), () -> Names.indexOf(input.columns(), name));
        if (index == Names.ABSENT) {
            items.add(computed);
        } else {
            items.set(index, computed);
        }
        return new Projection(this, items);
    }

    @Override
    public String toString() {
        return "withColumn " + name + " = " + expression;
    }
}
