package io.openpmd4j.analysis.plot;

import java.util.List;

/** What a picture shows, in whatever style. */
interface Chart {
    /** Returns the axes that are not the values'. */
    List<Curves.Quantity> axes();

    String unit();

    ValueRange range(Style style);

    boolean isReduced(Style style);

    void draw(Canvas canvas, Style style);
}
