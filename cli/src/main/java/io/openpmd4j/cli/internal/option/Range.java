package io.openpmd4j.cli.internal.option;

import io.openpmd4j.analysis.Units;
import io.openpmd4j.error.MisuseException;
import java.util.Optional;

/** The values of a quantity between two ends, as they were typed. Both belong to it, and either may be empty. */
record Range(String name, String from, String to) {
    /** Parses {@code NAME=MIN:MAX}. */
    static Range parse(String text) {
        int equals = text.lastIndexOf('=');
        String[] ends = text.substring(equals + 1).split(":", -1);
        if (equals < 1 || ends.length != 2) {
            throw new MisuseException(
                    "'" + text + "' is no range; expected NAME=MIN:MAX, such as z=0:10um or kineticEnergy=5MeV:");
        }
        return new Range(text.substring(0, equals).strip(), ends[0].strip(), ends[1].strip());
    }

    /** Returns an SI value, and names the quantity if the text does not fit it. */
    static double valueOf(String name, String text, String unit) {
        try {
            return Units.parse(text, unit);
        } catch (MisuseException e) {
            throw new MisuseException(name + ": " + e.reason(), e);
        }
    }

    double minimum(String unit) {
        double minimum = from.isEmpty() ? Double.NEGATIVE_INFINITY : valueOf(name, from, unit);
        if (minimum > maximum(unit)) {
            throw new MisuseException("the range " + this + " is empty"
                    + doubt().map(text -> "; " + text).orElse(""));
        }
        return minimum;
    }

    double maximum(String unit) {
        return to.isEmpty() ? Double.POSITIVE_INFINITY : valueOf(name, to, unit);
    }

    /** People write {@code 5:10um} for a range that starts at 5 µm. */
    Optional<String> doubt() {
        String bare = isBare(from) ? from : to;
        return from.isEmpty() || to.isEmpty() || isBare(from) == isBare(to) || Double.parseDouble(bare) == 0
                ? Optional.empty()
                : Optional.of("the bare number " + bare + " is in SI units, not in those of the other end");
    }

    private static boolean isBare(String end) {
        return end.matches("[+-]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d+)?");
    }

    @Override
    public String toString() {
        return name + "=" + from + ":" + to;
    }
}
