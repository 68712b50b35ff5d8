package dev.tidewater.protobuf.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.value.Utf8;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Writes JSON text as a Struct, a ListValue or a Value. */
final class JsonTextWriter implements Writer {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Wire.MAX_DEPTH)
                    .build())
            .build();

    private static final int MEMBER = 1;
    private static final int KEY = 1;
    private static final int VALUE = 2;
    private static final int NULL = 1;
    private static final int NUMBER = 2;
    private static final int STRING = 3;
    private static final int BOOL = 4;
    private static final int STRUCT = 5;
    private static final int LIST = 6;

    private final Output out;
    private final Message type;
    private final Place place;
    /** What the text must start with, or null if it may be any value. */
    private final @Nullable JsonToken opening;

    JsonTextWriter(Output out, Message type, Place place) {
        this.out = out;
        this.type = type;
        this.place = place;
        this.opening = type.fields.size() > 1
                ? null
                : type.fields.get(0).isMap() ? JsonToken.START_OBJECT : JsonToken.START_ARRAY;
    }

    @Override
    public void write(Column column, int row) {
        BytesColumn texts = (BytesColumn) column;
        int from = texts.start(row);
        try (JsonParser json = JSON.createParser(new String(texts.bytes(), from, texts.end(row) - from, UTF_8))) {
            JsonToken first = json.nextToken();
            if (first == null || (opening != null && first != opening)) {
                throw new JsonParseException(json, "it must be " + describe(opening));
            } else if (opening == null) {
                value(json);
            } else {
                members(json);
            }
            if (json.nextToken() != null) {
                throw new JsonParseException(json, "text follows the value");
            }
        } catch (JsonProcessingException e) {
            throw place.is(Utf8.quote(texts.bytes(), from, texts.end(row)) + ", which a " + type + " cannot hold: "
                    + e.getOriginalMessage());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void members(JsonParser json) throws IOException {
        while (!json.nextToken().isStructEnd()) {
            int member = out.open(MEMBER);
            if (json.currentToken() == JsonToken.FIELD_NAME) {
                string(KEY, json);
                json.nextToken();
                int value = out.open(VALUE);
                value(json);
                out.close(value);
            } else {
                value(json);
            }
            out.close(member);
        }
    }

    private void value(JsonParser json) throws IOException {
        JsonToken token = json.currentToken();
        if (token.isStructStart()) {
            int start = out.open(token == JsonToken.START_OBJECT ? STRUCT : LIST);
            members(json);
            out.close(start);
        } else if (token == JsonToken.VALUE_STRING) {
            string(STRING, json);
        } else if (token.isNumeric()) {
            out.tag(NUMBER, Wire.FIXED64);
            out.fixed(Double.doubleToRawLongBits(number(json)), Double.BYTES);
        } else {
            out.tag(token.isBoolean() ? BOOL : NULL, Wire.VARINT);
            out.varint(token == JsonToken.VALUE_TRUE ? 1 : 0);
        }
    }

    private void string(int field, JsonParser json) throws IOException {
        String text = json.getText();
        byte[] bytes = text.getBytes(UTF_8);
        if (!new String(bytes, UTF_8).equals(text)) {
            throw new JsonParseException(json, "a string has half of a surrogate pair");
        }
        int start = out.open(field);
        out.bytes(bytes, 0, bytes.length);
        out.close(start);
    }

    /** Returns the double that has all of a number's digits. */
    private static double number(JsonParser json) throws IOException {
        String text = json.getText();
        double number = Double.parseDouble(text);
        boolean spelledOut = !Character.isDigit(text.charAt(text.length() - 1));
        if (!spelledOut && !(Double.isFinite(number) && hasDigits(number, json.getDecimalValue()))) {
            throw new JsonParseException(json, "as a double, " + text + " would become " + number);
        }
        return number;
    }

    private static boolean hasDigits(double number, BigDecimal wanted) {
        BigDecimal exact = new BigDecimal(number);
        int digits = wanted.stripTrailingZeros().precision();
        return BigDecimal.valueOf(number).compareTo(wanted) == 0
                || exact.round(new MathContext(digits, RoundingMode.HALF_EVEN)).compareTo(wanted) == 0;
    }

    private static String describe(@Nullable JsonToken opening) {
        return opening == null ? "JSON" : opening == JsonToken.START_OBJECT ? "a JSON object" : "a JSON array";
    }
}
