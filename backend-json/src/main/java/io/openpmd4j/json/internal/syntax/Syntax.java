package io.openpmd4j.json.internal.syntax;

import java.util.List;

/** How the tree is serialized. */
public interface Syntax {
    /** Whether NaN and the infinities can be written. */
    boolean hasNonFinite();

    /** Whether integers reach up to 2^64; otherwise large ones are stored as the signed number with the same bits. */
    boolean hasUnsigned64();

    /** Whether other readers need long arrays to be broken into lines. */
    boolean breaksLines();

    /** Parses well-formed UTF-8, which the tree goes on referring to. */
    Value.Table parse(byte[] text, SizeBudget footprint);

    void writeDocument(Value.Table root, Output out);

    /** Writes what can later stand for the table at this path, as a {@link Value.Rendered}. */
    void writeTable(List<String> path, Value.Table table, Output out);
}
