package io.openpmd4j.internal.settings;

import java.util.List;
import java.util.regex.Pattern;

/** The records of particles that a wildcard never rounds: a small error in them moves, reweights or confuses particles. */
public final class ExactRecords {
    /** Patches come first, since their children have ordinary names. BeamPhysics calls the weighting {@code weight}. */
    private static final List<String> NAMES =
            List.of("particlePatches", "position", "positionOffset", "weighting", "weight", "id");

    private ExactRecords() {}

    /** Returns whether the dataset at a path of an iteration may be rounded by a rule that selects it with this pattern. */
    public static boolean mayRound(String path, String pattern) {
        for (String name : path.startsWith("meshes/") ? List.<String>of() : NAMES) {
            if (("/" + path + "/").contains("/" + name + "/")) {
                return Pattern.compile("\\b" + name + "\\b").matcher(pattern).find();
            }
        }
        return true;
    }
}
