package io.openpmd4j.json.internal.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.openpmd4j.error.DamagedDataException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * TOML 1.0, written with a section for each group and dataset and an inline table for each attribute. A TOML file that
 * is cut between two lines is still valid, so ours start and end with a comment by which the loss is noticed.
 */
public final class TomlSyntax implements Syntax {
    private static final String FIRST_LINE = "# An openPMD series. It is whole if it has the closing comment.";
    private static final String LAST_LINE = "# End of the series.";

    @Override
    public boolean hasNonFinite() {
        return true;
    }

    @Override
    public boolean hasUnsigned64() {
        return false;
    }

    @Override
    public boolean breaksLines() {
        return true;
    }

    @Override
    public Value.Table parse(byte[] text, SizeBudget footprint) {
        byte[] first = FIRST_LINE.getBytes(UTF_8);
        int common = Math.min(first.length, text.length);
        if (Arrays.equals(text, 0, common, first, 0, common) && !hasLastLine(text)) {
            throw new DamagedDataException(
                    "is truncated: it ends after " + text.length + " bytes, without the line '" + LAST_LINE + "'");
        }
        return new TomlParser(text, footprint).parse();
    }

    /** Searches from the end, since someone may have added sections after it. */
    private static boolean hasLastLine(byte[] text) {
        byte[] last = ("\n" + LAST_LINE).getBytes(UTF_8);
        for (int at = text.length - last.length; at >= 0; at--) {
            if (text[at] == '\n' && Arrays.equals(text, at, at + last.length, last, 0, last.length)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void writeDocument(Value.Table root, Output out) {
        out.put(FIRST_LINE).put('\n');
        writeTable(List.of(), root, out);
        out.put('\n').put(LAST_LINE).put('\n');
    }

    @Override
    public void writeTable(List<String> path, Value.Table table, Output out) {
        for (int i = 0; i < path.size(); i++) {
            putKey(path.get(i), out.put(i == 0 ? "\n[" : "."));
        }
        out.put(path.isEmpty() ? "" : "]\n");
        boolean attributes = !path.isEmpty() && path.get(path.size() - 1).equals(Keys.ATTRIBUTES);
        for (Map.Entry<String, Value> member : table.members().entrySet()) {
            if (!isSection(member.getValue(), attributes)) {
                putPair(member, out);
                out.put('\n');
            }
        }
        for (Map.Entry<String, Value> member : table.members().entrySet()) {
            if (!isSection(member.getValue(), attributes)) {
                continue;
            }
            out.countEntry();
            if (member.getValue() instanceof Value.Table inner) {
                List<String> innerPath = new ArrayList<>(path);
                innerPath.add(member.getKey());
                writeTable(innerPath, inner, out);
            } else {
                out.putValue(member.getValue());
            }
        }
    }

    private static boolean isSection(Value value, boolean inAttributes) {
        return value instanceof Value.Rendered || (value instanceof Value.Table && !inAttributes);
    }

    private static void putPair(Map.Entry<String, Value> pair, Output out) {
        out.countEntry();
        putKey(pair.getKey(), out);
        out.put(" = ");
        if (pair.getValue() instanceof Value.Table table) {
            out.put('{');
            String separator = " ";
            for (Map.Entry<String, Value> member : table.members().entrySet()) {
                putPair(member, out.put(separator));
                separator = ", ";
            }
            out.put(" }");
        } else {
            out.putValue(pair.getValue());
        }
    }

    private static void putKey(String key, Output out) {
        boolean bare = !key.isEmpty();
        for (int i = 0; bare && i < key.length(); i++) {
            bare = TomlLexer.isKeyCharacter(key.charAt(i));
        }
        if (bare) {
            out.put(key);
        } else {
            out.putQuoted(key);
        }
    }
}
