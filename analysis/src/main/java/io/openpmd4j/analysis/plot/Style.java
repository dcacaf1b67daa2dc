package io.openpmd4j.analysis.plot;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a caller has chosen for a picture. It changes only between being copied and being handed to a picture. */
final class Style {
    String title = "";
    int width = 900;
    int height = 540;

    /** NaN for one that suits the size. */
    double fontSize = Double.NaN;

    /** NaN to fill the picture. */
    double aspect = Double.NaN;

    Scale scale = Scale.AUTO;
    Limits limits = Limits.OPEN;
    final Map<String, Limits> axisLimits = new HashMap<>();
    boolean logAcross;
    boolean marginals = true;

    @Nullable
    ColorMap colors;

    @Nullable
    ValueRange range;

    /** An infinite end is left to the values. */
    record Limits(double low, double high) {
        static final Limits OPEN = new Limits(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }

    Style copy() {
        Style copy = new Style();
        copy.title = title;
        copy.width = width;
        copy.height = height;
        copy.fontSize = fontSize;
        copy.aspect = aspect;
        copy.scale = scale;
        copy.limits = limits;
        copy.axisLimits.putAll(axisLimits);
        copy.logAcross = logAcross;
        copy.marginals = marginals;
        copy.colors = colors;
        copy.range = range;
        return copy;
    }

    /** Returns the size of the text in pixels, of which all margins and strokes are multiples. */
    double em() {
        return Double.isNaN(fontSize) ? Math.max(11, Math.min(width / 60.0, height / 36.0)) : fontSize;
    }

    Limits limitsOf(String axis) {
        return axisLimits.getOrDefault(axis, Limits.OPEN);
    }

    ValueRange rangeOr(ValueRange own) {
        return range == null ? own : range;
    }
}
