package io.openpmd4j.json.internal;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.json.internal.layout.AttributeLayout;
import io.openpmd4j.json.internal.layout.TypeNames;
import io.openpmd4j.json.internal.syntax.Excerpts;
import io.openpmd4j.json.internal.syntax.Keys;
import io.openpmd4j.json.internal.syntax.SizeBudget;
import io.openpmd4j.json.internal.syntax.Syntax;
import io.openpmd4j.json.internal.syntax.Value;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** A parsed file, with what its nodes need to interpret it. */
record Document(Path file, Syntax syntax, Value.Table root, TypeNames names, Consumer<Problem> problems) {
    static Document parse(FormatContext context, Path file, Syntax syntax, byte[] text) {
        Value.Table root = syntax.parse(text, new SizeBudget(text.length));
        return new Document(file, syntax, root, new TypeNames(root), context.problems());
    }

    void warn(String path, String message) {
        problems.accept(Problem.warning(placeOf(path), message));
    }

    /** Reads the attributes of the group or dataset at a path, and reports those that it must leave out. */
    Map<String, Attribute> attributesOf(Value.Table node, String path) {
        Value stored = node.get(Keys.ATTRIBUTES);
        if (stored == null || isNull(stored)) {
            return Map.of();
        }
        if (!(stored instanceof Value.Table table)) {
            throw new DamagedDataException("its 'attributes' are no table");
        }
        AttributeLayout layout = new AttributeLayout(syntax, names);
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        table.members().forEach((name, value) -> {
            try {
                attributes.put(
                        name, layout.read(value, what -> warn(path, "attribute " + Excerpts.of(name) + " " + what)));
            } catch (DamagedDataException | UnsupportedFeatureException e) {
                problems.accept(
                        Problem.error(placeOf(path), "attribute " + Excerpts.of(name) + " is left out: " + e.reason()));
            }
        });
        return attributes;
    }

    /** openPMD-api leaves null where a table has nothing in it. */
    static boolean isNull(Value value) {
        return value instanceof Value.Span span && span.is("null");
    }

    String placeOf(String path) {
        return file + ", /" + path;
    }
}
