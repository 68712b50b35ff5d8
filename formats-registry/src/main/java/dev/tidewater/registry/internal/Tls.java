package dev.tidewater.registry.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.Secret;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Sockets that use a user's stores. The files are read each time, so that renewed certificates are seen. */
final class Tls {
    private Tls() {}

    static SSLSocketFactory sockets(Access access) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keyManagers(access.keys()), trustManagers(access.trust()), null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw new PipelineException("Cannot set up TLS for the schema registry at " + access + ": " + e, e);
        }
    }

    private static KeyManager @Nullable [] keyManagers(Access.@Nullable Store store) throws GeneralSecurityException {
        if (store == null || store.password() == null) {
            return null;
        }
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(load(store), store.password().reveal().toCharArray());
        return factory.getKeyManagers();
    }

    private static TrustManager @Nullable [] trustManagers(Access.@Nullable Store store)
            throws GeneralSecurityException {
        if (store == null) {
            return null;
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(load(store));
        return factory.getTrustManagers();
    }

    private static KeyStore load(Access.Store store) {
        Secret password = store.password();
        try {
            if (password != null) {
                return KeyStore.getInstance(
                        new File(store.path()), password.reveal().toCharArray());
            }
            KeyStore certificates = KeyStore.getInstance(KeyStore.getDefaultType());
            certificates.load(null, null);
            try (InputStream pem = new FileInputStream(store.path())) {
                for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                    certificates.setCertificateEntry("trusted" + certificates.size(), each);
                }
            }
            return certificates;
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new PipelineException("Cannot read " + store.path() + ": " + e.getMessage(), e);
        }
    }
}
