package dev.tidewater.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.local.LocalRegistry.Language;
import dev.tidewater.local.LocalRegistry.Reference;
import java.net.URI;
import java.net.http.HttpRequest;
import org.junit.jupiter.api.Test;

class LocalRegistryTest {
    @Test
    void servesWhatWasRegisteredOnceAFaultHasPassed() {
        try (LocalRegistry registry = LocalRegistry.start()) {
            registry.register("money", Language.PROTOBUF, "syntax = \"proto3\";\nmessage Money { int64 cents = 1; }");
            int id = registry.register(
                    "orders-value",
                    Language.PROTOBUF,
                    "syntax = \"proto3\";\nimport \"money.proto\";\nmessage Order { Money total = 1; }",
                    new Reference("money.proto", "money", 1));
            HttpRequest.Builder byId = HttpRequest.newBuilder(URI.create(registry.url() + "/schemas/ids/" + id));
            registry.fail(503);

            assertThat(Http.send(byId).status()).isEqualTo(503);
            assertThat(Http.send(byId).body()).contains("message Order", "\"subject\":\"money\"");
            assertThat(Http.send(HttpRequest.newBuilder(URI.create(registry.url() + "/subjects/text/versions"))
                                    .header("Content-Type", "application/vnd.schemaregistry.v1+json")
                                    .POST(HttpRequest.BodyPublishers.ofString("{\"schema\":\"\\\"string\\\"\"}")))
                            .status())
                    .isEqualTo(Answer.OK);
            assertThat(registry.requests()).isEqualTo(2);
        }
    }
}
