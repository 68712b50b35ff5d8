package dev.tidewater.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tidewater.Format;
import dev.tidewater.spi.Learner;
import dev.tidewater.spi.OutgrownSchemaException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.types.TypeUtil;

/**
 * Each line is a message. Their order must not matter, and a message must outgrow the schema just if it teaches.
 *
 * @param asksJackson whether a row must have the values that Jackson finds, which maps and JSON text would blur
 */
record InferredTarget(Format format, boolean asksJackson) implements Target {
    private static final int MAX_MESSAGES = 6;
    private static final Pattern JSON_TEXT_COLUMN = Pattern.compile("[:\\[]j");
    private static final JsonFactory JACKSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>(JsonTargets.MESSAGES);
        seeds.addAll(Target.quoted(
                "{'a':1,'A':[1]}\n{'a':'x','a_string':{'':2}}\n{'a':2.5,'A':[[1],'x']}",
                "{'a.b':1,'l':[{'x':1}]}\n{'a':{'b':2},'l':[{'X':'2024-03-09'}],'l.x':0.123456789012345678}"));
        return seeds;
    }

    @Override
    public boolean check(byte[] input) throws IOException {
        List<byte[]> messages = new ArrayList<>(Arrays.stream(new String(input, ISO_8859_1).split("\n"))
                .limit(MAX_MESSAGES)
                .map(line -> line.getBytes(ISO_8859_1))
                .toList());
        String learned = learn("", messages.subList(0, Math.min(1, messages.size())));
        String inOrder = learn(learned, messages);
        Collections.reverse(messages);
        Target.requireEqual(learn(learned, messages), inOrder, "Learning in reverse");
        boolean accepted = false;
        for (byte[] message : messages) {
            while (outgrows(learned, message)) {
                Target.require(!learn(learned, List.of(message)).equals(learned), "what outgrows a schema teaches");
                String next = learn(learned, messages);
                Target.require(!next.equals(learned), "the backlog teaches if one of its messages does");
                learned = next;
            }
            Optional<List<Object>> row = Rows.decode(format.knowing(learned).decoder(), message);
            if (row.isPresent()) {
                accepted = true;
                Target.requireEqual(learn(learned, List.of(message)), learned, "Learning from a message that fits");
                compare(
                        message,
                        row.get(),
                        asksJackson && !JSON_TEXT_COLUMN.matcher(learned).find());
            }
        }
        // It throws if two paths differ only in case.
        TypeUtil.indexByLowerCaseName(format.knowing(learned).schema().asStruct());
        return accepted;
    }

    private String learn(String learned, List<byte[]> messages) {
        Learner learner = format.learner(learned);
        messages.forEach(message -> learner.observe(message, 0, message.length, null));
        return learner.learned();
    }

    private boolean outgrows(String learned, byte[] message) {
        try {
            Rows.decode(format.knowing(learned).decoder(), message);
            return false;
        } catch (OutgrownSchemaException e) {
            return true;
        }
    }

    /** Jackson must take the syntax, and the row must have as many values as it finds, and each of its numbers. */
    private static void compare(byte[] message, List<Object> row, boolean values) throws IOException {
        List<Object> found = leaves(row).toList();
        int count = 0;
        try (JsonParser parser = JACKSON.createParser(message)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                count += token.isScalarValue() && token != JsonToken.VALUE_NULL ? 1 : 0;
                // Zero may have an exponent that no BigDecimal can.
                if (values && token.isNumeric() && !parser.getText().matches("-?(NaN|Infinity|[0.]+([eE].*)?)")) {
                    BigDecimal number = new BigDecimal(parser.getText()).stripTrailingZeros();
                    Target.require(found.stream().anyMatch(value -> spells(value, number)), found + " has " + number);
                }
            }
        }
        Target.require(!values || found.size() == count, found + " has " + count + " values");
    }

    private static boolean spells(Object value, BigDecimal number) {
        if (value instanceof Double real) {
            return Double.isFinite(real)
                    && new BigDecimal(real)
                                    .round(new MathContext(number.precision()))
                                    .compareTo(number)
                            == 0;
        }
        return value instanceof Number && new BigDecimal(value.toString()).compareTo(number) == 0;
    }

    private static Stream<Object> leaves(Object value) {
        return value instanceof List<?> list ? list.stream().flatMap(InferredTarget::leaves) : Stream.ofNullable(value);
    }
}
