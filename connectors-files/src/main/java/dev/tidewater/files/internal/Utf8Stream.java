package dev.tidewater.files.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;

/** Text of another encoding, as UTF-8. Bytes that are not of that encoding are an error, and never replaced. */
final class Utf8Stream extends BulkStream {
    private static final int CHARACTERS = 16 << 10;

    private final Reader text;
    private final Charset charset;
    private final char[] characters = new char[CHARACTERS];
    private byte[] encoded = new byte[0];
    private int used;

    Utf8Stream(InputStream input, Charset charset) {
        this.text = new InputStreamReader(input, charset.newDecoder());
        this.charset = charset;
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        if (length > 0 && used == encoded.length && !encodeMore()) {
            return -1;
        }
        int count = Math.min(length, encoded.length - used);
        System.arraycopy(encoded, used, bytes, from, count);
        used += count;
        return count;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }

    /** A decoder gives both halves of a surrogate pair or neither, where there is room for two. */
    private boolean encodeMore() throws IOException {
        try {
            int count = text.read(characters);
            encoded = new String(characters, 0, Math.max(0, count)).getBytes(UTF_8);
            used = 0;
            return count > 0;
        } catch (CharacterCodingException e) {
            throw new IOException("it is not valid " + charset, e);
        }
    }
}
