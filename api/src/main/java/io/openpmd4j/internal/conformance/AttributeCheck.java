package io.openpmd4j.internal.conformance;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.internal.schema.ReferenceCompatibility;
import io.openpmd4j.internal.schema.Rule;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Checks the attributes of nodes against rules. */
public final class AttributeCheck {
    private final ProblemSink problems;
    private final boolean exactTypes;
    private final Set<String> checkedNames = new HashSet<>();

    public AttributeCheck(ProblemSink problems, boolean exactTypes) {
        this.problems = problems;
        this.exactTypes = exactTypes;
    }

    /** Returns those of the rules' attributes whose values are usable, whatever their exact type. */
    public Map<String, Attribute> apply(CheckedNode node, List<Rule> rules) {
        Map<String, Attribute> attributes = node.attributes();
        Map<String, Attribute> usable = new HashMap<>();
        for (Rule rule : rules) {
            checkedNames.add(rule.name());
            Attribute value = attributes.get(rule.name());
            if (value == null) {
                reportMissing(node, rule, attributes);
                continue;
            }
            boolean fits = rule.form().fitsByValue(value);
            if (!fits || (exactTypes && !rule.form().fitsExactly(value))) {
                problems.error(node, rule.name() + " is " + value.describe() + ", not " + rule.form());
            } else if (exactTypes && value.isVariableLength()) {
                problems.error(node, rule.name() + " is a variable-length string, not one of fixed length");
            }
            if (fits) {
                usable.put(rule.name(), value);
                Pattern syntax = rule.syntax();
                if (syntax != null && !syntax.matcher(value.asString()).matches()) {
                    problems.error(node, rule.name() + " is '" + value.asString() + "', not " + rule.example());
                }
            }
        }
        return usable;
    }

    /** Warns of the attributes that make openPMD-api give up the object that has them, or the whole series. */
    public void warnOfUnportable(CheckedNode node) {
        node.attributes().forEach((name, value) -> {
            if (!ReferenceCompatibility.isPortable(value)) {
                problems.warning(
                        node,
                        "openPMD-api cannot read the attribute " + name + ", which is " + value.describe()
                                + ", and skips or refuses what holds it");
            }
        });
    }

    /** Reports an error in a format for which the standard fixes the stored form, and a warning in any other. */
    public void reportByFormat(CheckedNode node, String message) {
        if (exactTypes) {
            problems.error(node, message);
        } else {
            problems.warning(node, message);
        }
    }

    /**
     * Returns whether a reader's warning is about an attribute that a rule has checked, and so would be a repeat. A
     * {@code Problem} has no field for its subject, but each such warning starts with the attribute's name.
     */
    public boolean covers(String message) {
        return checkedNames.contains(message.substring(0, Math.max(0, message.indexOf(' '))));
    }

    private void reportMissing(CheckedNode node, Rule rule, Map<String, Attribute> attributes) {
        if (rule.need() == Rule.Need.REQUIRED && rule.condition().test(attributes)) {
            problems.error(node, "the required attribute " + rule.name() + " is missing");
        } else if (rule.need() == Rule.Need.RECOMMENDED) {
            problems.warning(node, "the recommended attribute " + rule.name() + " is missing");
        }
    }
}
