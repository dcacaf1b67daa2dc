package io.openpmd4j.zarr.internal.read;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.zarr.internal.array.Layouts;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import io.openpmd4j.zarr.internal.document.TypeTable;
import java.util.Map;

/** What the nodes of a store share until it is refreshed. Its identity keeps their cached chunks apart from older ones. */
final class StoreView {
    final FormatContext context;
    final Layouts layouts;

    /** Whether this library wrote the root, and so the iterations came into being whole. */
    final boolean ownLayout;

    StoreView(FormatContext context, Layouts layouts, boolean ownLayout) {
        this.context = context;
        this.layouts = layouts;
        this.ownLayout = ownLayout;
    }

    Map<String, Attribute> attributes(String path, NodeDocument document) {
        return TypeTable.decode(document.attributes(), leftOut -> report(path, leftOut));
    }

    void report(String path, String message) {
        context.problems().accept(Problem.error("/" + path, message));
    }
}
