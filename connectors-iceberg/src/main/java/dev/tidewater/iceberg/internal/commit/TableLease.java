package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.spi.LeaseStore;
import java.util.Optional;

/** A lease as a table property, which costs no snapshot. */
public final class TableLease implements LeaseStore {
    private final TableSettings settings;
    private final PinnedTable table;
    private final String key;

    public TableLease(TableSettings settings, String pipeline) {
        this.settings = settings;
        table = new PinnedTable(settings);
        key = "tidewater.lease."
                + (settings.mode().isMain() ? "" : settings.mode().branch() + ".") + pipeline;
    }

    @Override
    public Optional<String> read() {
        try {
            return table.refresh()
                    ? Optional.ofNullable(table.metadata().properties().get(key))
                    : Optional.empty();
        } catch (RuntimeException e) {
            throw settings.catalog().faults().translate("Cannot read the lease in table " + settings, e);
        }
    }

    @Override
    public void write(String text) {
        try {
            if (table.refresh()) {
                table.table().updateProperties().set(key, text).commit();
            }
        } catch (RuntimeException e) {
            throw settings.catalog().faults().translate("Cannot write the lease in table " + settings, e);
        }
    }

    @Override
    public void close() {
        table.close();
    }
}
