package dev.tidewater.text.internal;

/** Reads a whole message into one string. */
public final class TextDecoder extends MessageDecoder {
    private final Field field;

    public TextDecoder(Declaration declaration) {
        super(declaration);
        this.field = topLevelField(declaration, 0);
    }

    @Override
    int appendRow(byte[] bytes, int from, int to) {
        field.appendText(bytes, from, to);
        rows.endRow();
        return 0;
    }
}
