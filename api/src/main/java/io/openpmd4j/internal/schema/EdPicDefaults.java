package io.openpmd4j.internal.schema;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The attributes that each node gets from a declaration of ED-PIC. */
public final class EdPicDefaults {
    /** The records of the extension that grow with the number of real particles, and the usual ones of energy. */
    private static final Set<String> EXTENSIVE = Set.of(
            "weighting",
            "charge",
            "mass",
            "momentum",
            "momentumOffset",
            "boundElectrons",
            "protonNumber",
            "neutronNumber",
            "energy",
            "kineticEnergy",
            "totalEnergy");

    private EdPicDefaults() {}

    /** Returns a root's {@code openPMDextension} with ED-PIC among the extensions. */
    public static Attribute declaredIn(Map<String, Attribute> root) {
        Attribute present = root.get("openPMDextension");
        if (present != null && Rules.declaredBy(root).edPic()) {
            return present;
        } else if (Rules.declaredBy(root).draft()) {
            return Attribute.of(Stream.concat(Rule.texts(present).stream(), Stream.of("ED-PIC"))
                    .filter(name -> !name.isEmpty())
                    .collect(Collectors.joining(";")));
        }
        long others = present != null && AttributeForm.UINT32.fitsByValue(present) ? present.asLong() : 0;
        return Attribute.of(DataType.UINT32, others | 1);
    }

    /**
     * Returns those of the methods' attributes that some rules are about, and that a node lacks. A method that the node
     * states itself gets no parameters, which would be those of another.
     *
     * @param axes of the grid, for a boundary that holds on all sides
     */
    public static Map<String, Attribute> missing(
            Map<String, Attribute> methods, List<Rule> rules, Map<String, Attribute> node, int axes) {
        Map<String, Attribute> missing = new LinkedHashMap<>();
        for (Rule rule : rules) {
            Attribute value = methods.get(rule.name());
            if (value != null
                    && !node.containsKey(rule.name())
                    && !node.containsKey(rule.name().replace("Parameters", ""))) {
                boolean allSides =
                        rule.form() == AttributeForm.TEXTS && value.type() == DataType.STRING && value.count() == 1;
                missing.put(
                        rule.name(), allSides ? Attribute.of(Collections.nCopies(2 * axes, value.asString())) : value);
            }
        }
        return missing;
    }

    /** Returns the attributes that a particle record lacks, taking its values for those of one real particle. */
    public static Map<String, Attribute> missingInRecord(String name, Map<String, Attribute> record) {
        Map<String, Attribute> missing = new LinkedHashMap<>();
        missing.put("macroWeighted", Attribute.of(DataType.UINT32, name.equals("weighting") ? 1 : 0));
        missing.put("weightingPower", Attribute.of(EXTENSIVE.contains(name) ? 1.0 : 0.0));
        missing.keySet().removeAll(record.keySet());
        return missing;
    }
}
