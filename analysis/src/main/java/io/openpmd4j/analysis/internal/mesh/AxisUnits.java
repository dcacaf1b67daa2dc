package io.openpmd4j.analysis.internal.mesh;

import io.openpmd4j.data.Grid;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Tells the unit of an axis from its label, for a mesh that does not state it. */
public final class AxisUnits {
    private static final Pattern LENGTH = Pattern.compile("[xyz][0-9]?|r|s|rho|xi|zeta|ct");
    private static final Pattern TIME = Pattern.compile("t|time|tau");
    private static final Pattern ANGLE = Pattern.compile("theta|phi");

    /** Axes of phase spaces and spectra. They are no lengths, and each code scales them in its own way. */
    private static final Pattern OTHER = Pattern.compile(
            "[puvk]_?([xyzr]|perp|par)?|[xy]p|w|omega|f|freq(uency)?|e|e_?kin|(kinetic_?)?energy|gamma|chi|charge|momentum.*");

    private AxisUnits() {}

    /**
     * Returns the unit, which is empty if it is not known, and notes it where the label leaves a doubt.
     *
     * @param envelope whether the mesh is a laser's envelope, whose axis t is a time by definition
     */
    public static String of(Grid grid, int axis, boolean envelope, Consumer<String> assumed) {
        String label = grid.axisLabels().get(axis);
        String name = label.toLowerCase(Locale.ROOT);
        String lead = "gridUnitDimension is missing; the axis " + label;
        if (LENGTH.matcher(name).matches()) {
            return "m";
        } else if (ANGLE.matcher(name).matches() || (name.equals("t") && !envelope && lacksAngle(grid))) {
            if (name.equals("t")) {
                assumed.accept(lead + " is taken for an angle in radians");
            }
            return "rad";
        } else if (TIME.matcher(name).matches()) {
            if (!envelope) {
                assumed.accept(lead + " is taken for a time in seconds");
            }
            return "s";
        } else if (OTHER.matcher(name).matches()) {
            assumed.accept(lead + " is no length, and its unit is not known");
            return "";
        }
        assumed.accept(lead + " is taken for a length in metres");
        return "m";
    }

    private static boolean lacksAngle(Grid grid) {
        return Set.of("cylindrical", "spherical").contains(grid.geometry())
                && !grid.axisLabels().contains("theta");
    }
}
