package dev.tidewater.internal.transform;

import dev.tidewater.Transform;
import dev.tidewater.internal.expression.SelectItem;
import dev.tidewater.spi.Stage;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;

/** Keeps, reorders and computes columns. */
public record Select(List<String> expressions) implements Transform {
    public Select {
        expressions = List.copyOf(expressions);
    }

    @Override
    public Stage bind(Schema input) {
        List<SelectItem> items = new ArrayList<>();
        for (String expression : expressions) {
            items.addAll(SelectItem.listOf(expression, input));
        }
        return new Projection(this, items);
    }

    @Override
    public String toString() {
        return "select " + String.join(", ", expressions);
    }
}
