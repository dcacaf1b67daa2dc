package io.openpmd4j.analysis;

/** Keeps the particles whose quantity lies between two values, both included. NaN lies in no range. */
record RangeFilter(String quantity, double minimum, double maximum) {

    boolean excludes(Column.Bounds bounds) {
        return bounds.maximum() < minimum || bounds.minimum() > maximum;
    }
}
