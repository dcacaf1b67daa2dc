package io.openpmd4j.analysis;

/** The real number that a field shows of a complex one. */
enum ComplexPart {
    REAL,
    IMAGINARY,
    MAGNITUDE;

    double of(double real, double imaginary) {
        return this == REAL ? real : this == IMAGINARY ? imaginary : Math.hypot(real, imaginary);
    }

    String describe(String name) {
        return this == REAL ? "Re " + name : this == IMAGINARY ? "Im " + name : "|" + name + "|";
    }
}
