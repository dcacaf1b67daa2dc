package io.openpmd4j.analysis.internal;

/** Keeps the particles whose quantity lies between two values, both included. NaN lies in no range. */
public record RangeFilter(String quantity, double minimum, double maximum) {

    public boolean excludes(Column.Bounds bounds) {
        return bounds.maximum() < minimum || bounds.minimum() > maximum;
    }
}
