package io.openpmd4j.json.internal.syntax;

import java.util.List;
import java.util.Map;

/** JSON (RFC 8259), written on one line as openPMD-api does. */
public final class JsonSyntax implements Syntax {
    @Override
    public boolean hasNonFinite() {
        return false;
    }

    @Override
    public boolean hasUnsigned64() {
        return true;
    }

    @Override
    public boolean breaksLines() {
        return false;
    }

    @Override
    public Value.Table parse(byte[] text, SizeBudget footprint) {
        return JsonTreeParser.parse(text, footprint);
    }

    @Override
    public void writeDocument(Value.Table root, Output out) {
        write(root, out);
        out.put('\n');
    }

    @Override
    public void writeTable(List<String> path, Value.Table table, Output out) {
        write(table, out);
    }

    private static void write(Value.Table table, Output out) {
        out.put('{');
        String separator = "";
        for (Map.Entry<String, Value> member : table.members().entrySet()) {
            out.countEntry();
            out.put(separator).putQuoted(member.getKey()).put(':');
            if (member.getValue() instanceof Value.Table inner) {
                write(inner, out);
            } else {
                out.putValue(member.getValue());
            }
            separator = ",";
        }
        out.put('}');
    }
}
