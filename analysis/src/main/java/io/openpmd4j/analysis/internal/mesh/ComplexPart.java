package io.openpmd4j.analysis.internal.mesh;

/** The real number that a field shows of a complex one. */
public enum ComplexPart {
    REAL,
    IMAGINARY,
    MAGNITUDE;

    public double of(double real, double imaginary) {
        return this == REAL ? real : this == IMAGINARY ? imaginary : Math.hypot(real, imaginary);
    }

    public String describe(String name) {
        return this == REAL ? "Re " + name : this == IMAGINARY ? "Im " + name : "|" + name + "|";
    }
}
