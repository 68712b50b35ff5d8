package dev.tidewater.singlestore;

import static dev.tidewater.singlestore.Database.URL;
import static dev.tidewater.singlestore.Database.create;
import static dev.tidewater.singlestore.Database.execute;
import static dev.tidewater.singlestore.Database.rowsOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.singlestore.internal.sql.Server;
import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.spi.TransientException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SessionTest {
    @Test
    void aTransactionDoesNotGoOnAfterItsSessionIsClosed() {
        String table = create("id INT");
        Session session = new Session(new Server(URL, Map.of()), table);
        session.begin();
        session.store("INSERT INTO " + table + " VALUES (1)");

        session.close();

        assertThatThrownBy(() -> session.store("INSERT INTO " + table + " VALUES (2)"))
                .hasMessageContaining("the session is closed");
        assertThat(rowsOf(table)).isEmpty();
    }

    @Test
    void aTransactionThatIsLostToAFailoverCanBeTriedAgain() {
        String table = create("id INT");
        Server failingOver = new Server(URL.replace("singlestore://", "singlestore:sequential://"), Map.of());
        try (Session session = new Session(failingOver, table)) {
            session.begin();
            session.store("INSERT INTO " + table + " VALUES (1)");
            execute("KILL CONNECTION "
                    + session.list("SELECT CONNECTION_ID()", row -> row.getLong(1))
                            .get(0));

            assertThatThrownBy(session::commit).isInstanceOf(TransientException.class);
            session.store("INSERT INTO " + table + " VALUES (2)");
        }
        assertThat(rowsOf(table)).containsExactly("2");
    }
}
