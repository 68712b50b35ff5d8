package dev.tidewater.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** A broker's second listener, with SASL/PLAIN over TLS, and a self-signed certificate for 127.0.0.1. */
record SecureListener(String address, Path directory, Map<String, String> passwords) {
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required";
    private static final String STORE_PASSWORD = "local-store-password";

    /** Makes the key unless an earlier start has, and adds the listener to a broker's properties. */
    void addTo(Properties broker) {
        if (Files.notExists(store())) {
            makeKey();
        }
        StringBuilder users = new StringBuilder(LOGIN);
        passwords.forEach((user, password) -> users.append(option("user_" + user, password)));
        broker.put("listeners", broker.getProperty("listeners") + ",SASL_SSL://" + address);
        broker.put("listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL");
        broker.put("sasl.enabled.mechanisms", "PLAIN");
        broker.put("listener.name.sasl_ssl.plain.sasl.jaas.config", users + ";");
        broker.putAll(storeProperties("ssl.keystore."));
    }

    Map<String, String> clientProperties(String user, String password) {
        Map<String, String> properties = new HashMap<>(storeProperties("ssl.truststore."));
        properties.put("security.protocol", "SASL_SSL");
        properties.put("sasl.mechanism", "PLAIN");
        properties.put("sasl.jaas.config", LOGIN + option("username", user) + option("password", password) + ";");
        return Map.copyOf(properties);
    }

    private void makeKey() {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost", "-ext", "SAN=IP:127.0.0.1"));
        command.addAll(List.of("-validity", "3650", "-keystore", store().toString(), "-storepass", STORE_PASSWORD));
        try {
            Process keytool =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
            if (keytool.onExit().join().exitValue() != 0) {
                throw new IllegalStateException("keytool failed: " + output);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Map<String, String> storeProperties(String prefix) {
        return Map.of(
                prefix + "type",
                "PKCS12",
                prefix + "location",
                store().toString(),
                prefix + "password",
                STORE_PASSWORD);
    }

    private Path store() {
        return directory.resolve("broker.p12");
    }

    private static String option(String name, String value) {
        return " " + name + "=\"" + value.replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    }
}
