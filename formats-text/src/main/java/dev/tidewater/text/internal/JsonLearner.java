package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Learner;
import dev.tidewater.text.internal.JsonSurvey.Mode;
import dev.tidewater.value.Utf8;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Learns the columns of JSON messages. Most tell nothing new, and are walked once. One that does is first checked on
 * its own, so that whether it counts cannot depend on the messages that came before it.
 */
public final class JsonLearner implements Learner {
    private final Inference inference;
    private final String text;
    private final Learned before;
    private final int room;
    private final Sightings sightings;
    private final JsonSurvey survey;
    private boolean taught;

    public JsonLearner(Inference inference, String learned) {
        this.inference = inference;
        this.text = learned;
        this.before = Learned.parse(learned, inference.maxColumns());
        this.room = Math.max(0, inference.maxColumns() - KnownColumn.count(before.columns()));
        this.sightings =
                new Sightings(Place.root(inference), new Sightings.Known(before.columns()), inference.maxColumns());
        this.survey = new JsonSurvey(before.closed(), inference.maxColumns());
    }

    /** The columns that a learner's text stands for. */
    public static Schema schema(Inference inference, String learned) {
        return Learned.parse(learned, inference.maxColumns()).schema();
    }

    List<KnownColumn> known() {
        return before.columns();
    }

    @Override
    public void observe(byte[] bytes, int offset, int length, Envelope envelope) {
        observe(bytes, offset, length);
    }

    void observe(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        int to = offset + length;
        int from = JsonSyntax.skipSpace(bytes, Utf8.skipByteOrderMark(bytes, offset, to), to);
        if (length > Declaration.sizeLimit(inference.pins().maxMessageBytes())
                || JsonSyntax.peek(bytes, from, to) != '{') {
            return;
        }
        try {
            survey.walk(Mode.LOOK, sightings, bytes, from, to);
            if (survey.news == null || check(bytes, from, to) == null) {
                return;
            }
        } catch (JsonSyntaxException | BadRecordException e) {
            // The decoder will name the fault, along with the message's offset.
            return;
        }
        survey.walk(Mode.RECORD, sightings, bytes, from, to);
        taught = true;
    }

    @Override
    public String learned() {
        return taught ? new Growth(sightings, before, room).grow().text(inference.maxColumns()) : text;
    }

    /**
     * Returns the first field of a message that the known columns cannot take, if there is one.
     *
     * @throws BadRecordException or {@link JsonSyntaxException}, if nothing can be learned from the message
     */
    @Nullable
    Place check(byte[] bytes, int from, int to) {
        Sightings alone = new Sightings(sightings.place, sightings.known, inference.maxColumns());
        survey.walk(Mode.CHECK, alone, bytes, from, to);
        Growth growth = new Growth(alone, before, room);
        if (survey.news != null && growth.isPastLimit()) {
            Place widest = growth.widest().depth > 0 ? growth.widest() : Objects.requireNonNull(survey.newsWithin);
            throw JsonSurvey.tooManyColumns(widest, survey.news, inference.maxColumns());
        }
        return survey.news;
    }
}
