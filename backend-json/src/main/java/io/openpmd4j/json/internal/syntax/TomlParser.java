package io.openpmd4j.json.internal.syntax;

import io.openpmd4j.error.DamagedDataException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds the tree from TOML. Jackson's TOML parser will not do: it makes an object of every number before it shows the
 * first, so memory cannot be bounded, and it passes floats through {@code BigDecimal}, which has no negative zero.
 */
final class TomlParser {
    private final byte[] text;
    private final TomlLexer lexer;
    private final SizeBudget footprint;

    /** The last name of a dotted key, with the table that it belongs in and that table's depth. */
    private record Place(Value.Table table, String name, int depth) {}

    TomlParser(byte[] text, SizeBudget footprint) {
        this.text = text;
        this.lexer = new TomlLexer(text);
        this.footprint = footprint;
    }

    Value.Table parse() {
        Value.Table root = new Value.Table();
        Set<Value.Table> headed = Collections.newSetFromMap(new IdentityHashMap<>());
        Value.Table section = root;
        int depth = 1;
        for (lexer.skipLines(); !lexer.atEnd(); lexer.skipLines()) {
            if (!lexer.take('[')) {
                pair(section, depth);
            } else if (lexer.take('[')) {
                throw lexer.malformed("an array of tables has no place in an openPMD series");
            } else {
                Place place = dottedKey(root, 1);
                section = descend(place);
                depth = place.depth() + 1;
                if (!headed.add(section)) {
                    throw twice(place);
                }
                lexer.expect(']');
            }
            lexer.expectLineEnd();
        }
        return root;
    }

    private void pair(Value.Table table, int depth) {
        Place place = dottedKey(table, depth);
        if (place.table().get(place.name()) != null) {
            throw twice(place);
        }
        lexer.expect('=');
        lexer.skipBlanks();
        footprint.addEntries(1);
        int from = lexer.position();
        Value value = value(place.depth());
        place.table().put(place.name(), value != null ? value : new Value.Span(text, from, lexer.position()));
    }

    private Place dottedKey(Value.Table start, int depth) {
        Place place = new Place(start, name(), depth);
        while (lexer.take('.')) {
            place = new Place(descend(place), name(), place.depth() + 1);
        }
        return place;
    }

    private String name() {
        lexer.skipBlanks();
        String name = lexer.key();
        lexer.skipBlanks();
        return name;
    }

    private Value.Table descend(Place place) {
        checkDepth(place.depth() + 1);
        Value present = place.table().get(place.name());
        if (present == null) {
            footprint.addEntries(1);
        } else if (!(present instanceof Value.Table)) {
            throw twice(place);
        }
        return place.table().obtain(place.name());
    }

    /** Steps over a value. Returns null for one that stays a span. */
    private @Nullable Value value(int depth) {
        if (lexer.atString()) {
            return new Value.Text(lexer.string());
        }
        if (lexer.take('[')) {
            return array(depth + 1);
        }
        if (lexer.take('{')) {
            return inlineTable(depth + 1);
        }
        lexer.skipWord();
        return null;
    }

    private @Nullable Value array(int depth) {
        checkDepth(depth);
        List<String> texts = new ArrayList<>();
        boolean onlyTexts = true;
        while (hasItem(']')) {
            if (value(depth) instanceof Value.Text item) {
                footprint.addEntries(1);
                texts.add(item.text());
            } else {
                onlyTexts = false;
            }
            if (wasLastItem(']')) {
                break;
            }
        }
        return onlyTexts && !texts.isEmpty() ? new Value.Texts(texts) : null;
    }

    private Value inlineTable(int depth) {
        checkDepth(depth);
        Value.Table table = new Value.Table();
        while (hasItem('}')) {
            pair(table, depth);
            if (wasLastItem('}')) {
                break;
            }
        }
        return table;
    }

    private boolean hasItem(char closing) {
        lexer.skipLines();
        return !lexer.take(closing);
    }

    private boolean wasLastItem(char closing) {
        lexer.skipLines();
        if (lexer.take(',')) {
            return false;
        }
        lexer.expect(closing);
        return true;
    }

    private static void checkDepth(int depth) {
        if (depth > SizeBudget.MAX_NESTING) {
            throw SizeBudget.tooDeep();
        }
    }

    private DamagedDataException twice(Place place) {
        return lexer.malformed("the key " + Excerpts.of(place.name()) + " is there twice");
    }
}
