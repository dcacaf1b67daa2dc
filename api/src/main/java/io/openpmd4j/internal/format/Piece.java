package io.openpmd4j.internal.format;

import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.tree.DraftNode;

/** One box of values for a dataset of a draft. */
public record Piece(DraftNode dataset, BoxValues data) {}
