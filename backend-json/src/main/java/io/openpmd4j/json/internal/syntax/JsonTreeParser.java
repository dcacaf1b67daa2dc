package io.openpmd4j.json.internal.syntax;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.text.JsonErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the tree from Jackson's tokens. Arrays of numbers are checked for syntax and kept as spans of the text. */
final class JsonTreeParser {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            // Python's json module writes NaN and Infinity.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            // Spans need byte offsets, which only the UTF-8 parser has.
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(SizeBudget.MAX_NESTING)
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final byte[] text;
    private final JsonParser parser;
    private final SizeBudget footprint;

    private JsonTreeParser(byte[] text, JsonParser parser, SizeBudget footprint) {
        this.text = text;
        this.parser = parser;
        this.footprint = footprint;
    }

    static Value.Table parse(byte[] text, SizeBudget footprint) {
        try (JsonParser parser = FACTORY.createParser(text)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw malformed(parser.currentLocation(), "expected { at the start");
            }
            Value.Table root = new JsonTreeParser(text, parser, footprint).table();
            if (parser.nextToken() != null) {
                throw malformed(parser.currentTokenLocation(), "more follows the end of the document");
            }
            return root;
        } catch (StreamConstraintsException e) {
            throw new UnsupportedFeatureException(JsonErrors.reason(e), e);
        } catch (JsonProcessingException e) {

            throw malformed(e.getLocation(), JsonErrors.reason(e));
        } catch (IOException e) {
            throw malformed(null, String.valueOf(e.getMessage()));
        }
    }

    private Value.Table table() throws IOException {
        Value.Table table = new Value.Table();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String key = parser.currentName();
            if (table.get(key) != null) {
                throw malformed(parser.currentTokenLocation(), "the key " + Excerpts.of(key) + " is there twice");
            }
            footprint.addEntries(1);
            table.put(
                    key,
                    switch (parser.nextToken()) {
                        case START_OBJECT -> table();
                        case START_ARRAY -> array();
                        case VALUE_STRING -> new Value.Text(parser.getText());
                        default -> Value.Span.of(parser.getText());
                    });
        }
        return table;
    }

    private Value array() throws IOException {
        int from = (int) parser.currentTokenLocation().getByteOffset();
        List<String> texts = new ArrayList<>();
        while (parser.nextToken() == JsonToken.VALUE_STRING) {
            footprint.addEntries(1);
            texts.add(parser.getText());
        }
        if (parser.currentToken() == JsonToken.END_ARRAY && !texts.isEmpty()) {
            return new Value.Texts(texts);
        }
        while (parser.currentToken() != JsonToken.END_ARRAY) {
            parser.skipChildren().nextToken();
        }
        return new Value.Span(text, from, (int) parser.currentLocation().getByteOffset());
    }

    private static DamagedDataException malformed(@Nullable JsonLocation at, String reason) {
        String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
        return new DamagedDataException("malformed JSON" + place + ": " + reason);
    }
}
