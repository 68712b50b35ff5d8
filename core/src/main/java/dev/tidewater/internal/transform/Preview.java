package dev.tidewater.internal.transform;

import dev.tidewater.Flow;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.MapColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.internal.expression.Family;
import dev.tidewater.internal.expression.Spellings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types;

/** The first rows of a flow as a text table. */
public final class Preview {
    private static final int MAX_CELL_WIDTH = 120;
    private static final String CUT = "...";

    private final List<Types.NestedField> fields;
    private final List<List<String>> lines = new ArrayList<>();

    private Preview(List<Types.NestedField> fields) {
        this.fields = fields;
        lines.add(fields.stream().map(field -> cell(field.name())).toList());
    }

    public static String of(Flow flow, int rows) {
        if (rows < 0) {
            throw new IllegalArgumentException("The number of rows to show cannot be negative: " + rows);
        }
        Preview preview = new Preview(flow.schema().columns());
        FlowScan.read(flow, FlowScan.discover(flow, Optional.empty()), rows, preview::add);
        int count = preview.lines.size() - 1;
        return preview.table()
                + (count == rows && rows > 0 ? "first " : "")
                + count
                + (count == 1 ? " row\n" : " rows\n");
    }

    private void add(Batch batch) {
        for (int row = 0; row < batch.size(); row++) {
            List<String> cells = new ArrayList<>();
            for (Column column : batch.columns()) {
                cells.add(cell(spell(column, row)));
            }
            lines.add(cells);
        }
    }

    private String table() {
        int[] widths = new int[fields.size()];
        for (List<String> line : lines) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], width(line.get(i)));
            }
        }
        String rule = joined(0, widths.length, i -> "-".repeat(widths[i] + 2), "+", "+", "+\n");
        List<String> printed = lines.stream()
                .map(line -> joined(0, widths.length, i -> pad(line.get(i), widths[i], i), " | ", "| ", " |\n"))
                .toList();
        return rule + printed.get(0) + rule + String.join("", printed.subList(1, printed.size())) + rule;
    }

    private String pad(String cell, int width, int column) {
        String padding = " ".repeat(width - width(cell));
        return Family.of(fields.get(column).type()).isNumber() ? padding + cell : cell + padding;
    }

    private static String spell(Column column, int row) {
        if (column.isNull(row)) {
            return "NULL";
        }
        if (column instanceof ListColumn list) {
            return joined(list.start(row), list.end(row), i -> spell(list.elements(), i), ", ", "[", "]");
        }
        if (column instanceof MapColumn map) {
            IntFunction<String> entry = i -> spell(map.keys(), i) + ": " + spell(map.values(), i);
            return joined(map.start(row), map.end(row), entry, ", ", "{", "}");
        }
        if (column instanceof StructColumn struct) {
            List<Types.NestedField> names = struct.type().asStructType().fields();
            IntFunction<String> field =
                    i -> names.get(i).name() + ": " + spell(struct.fields().get(i), row);
            return joined(0, names.size(), field, ", ", "{", "}");
        }
        return Spellings.of(column, row);
    }

    private static String joined(
            int from, int to, IntFunction<String> part, String between, String before, String after) {
        return IntStream.range(from, to).mapToObj(part).collect(Collectors.joining(between, before, after));
    }

    // Control characters would break the table, or command the terminal.
    private static String cell(String text) {
        StringBuilder cell = new StringBuilder();
        text.codePoints().limit(MAX_CELL_WIDTH).forEach(point -> {
            switch (point) {
                case '\n' -> cell.append("\\n");
                case '\r' -> cell.append("\\r");
                case '\t' -> cell.append("\\t");
                default ->
                    cell.append(
                            Character.isISOControl(point)
                                    ? String.format("\\x%02X", point)
                                    : Character.toString(point));
            }
        });
        return text.codePointCount(0, text.length()) > MAX_CELL_WIDTH ? cell + CUT : cell.toString();
    }

    private static int width(String cell) {
        return cell.codePoints().map(Preview::width).sum();
    }

    /** The cells that a terminal gives a character: none for an accent, two for East Asian scripts and emoji. */
    private static int width(int point) {
        int kind = Character.getType(point);
        if (kind == Character.NON_SPACING_MARK || kind == Character.FORMAT) {
            return 0;
        }
        boolean wide = (point >= 0x2E80 && point <= 0xA4CF)
                || (point >= 0xAC00 && point <= 0xD7A3)
                || (point >= 0xFF01 && point <= 0xFF60)
                || (point >= 0x1F300 && point <= 0x1FAFF)
                || Character.isIdeographic(point);
        return wide ? 2 : 1;
    }
}
