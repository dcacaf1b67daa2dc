package io.openpmd4j.internal.standardize;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.schema.ReferenceCompatibility;
import io.openpmd4j.internal.schema.Rule;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The small changes that standardizing consists of. A value that must give way is kept as {@code <name>Original}. Each
 * kind of change is reported once, at its first place; a change of type alone is not reported.
 */
final class Amendments {
    private static final int MAX_REMEMBERED = 4096;

    private final ConversionReport conversion;
    private final Set<String> reported = new HashSet<>();

    Amendments(ConversionReport conversion) {
        this.conversion = conversion;
    }

    void report(MutableTree node, String change) {
        if (reported.size() >= MAX_REMEMBERED || reported.add(change)) {
            conversion.changed(node.origin, change);
        }
    }

    /** Reports, as an error, a value that the standard demands and that nothing in the input suggests. */
    void reportInvented(MutableTree node, String what) {
        conversion.notStandard(node.origin, what);
    }

    /** Runs a step that asks what the input means. If that is unclear, the node stays as it is, with an error. */
    void attempt(MutableTree node, Runnable step) {
        try {
            step.run();
        } catch (DamagedDataException | UnsupportedFeatureException e) {
            conversion.notStandard(node.origin, e);
        }
    }

    /** Gives the rules' attributes their standard form, and sets aside those that cannot have it. */
    void conform(MutableTree node, List<Rule> rules) {
        for (Rule rule : rules) {
            Attribute value = node.attributes.get(rule.name());
            if (value == null) {
                continue;
            }
            Pattern syntax = rule.syntax();
            if (value.count() > 0
                    && rule.form().fitsByValue(value)
                    && (syntax == null || syntax.matcher(value.asString()).matches())) {
                node.attributes.put(rule.name(), rule.form().cast(value));
            } else {
                setAside(node, rule.name());
            }
        }
    }

    /**
     * Stores the value that the lenient reader takes an attribute to have, such as a default for a missing one, so that
     * strict readers get the same. An attribute that has this value already stays, and {@link #conform} fixes its type.
     */
    void normalize(MutableTree node, String name, Attribute meaning) {
        Attribute stored = node.attributes.get(name);
        if (stored == null) {
            report(node, name + " is missing; " + meaning + " is written");
        } else if (haveSameValue(stored, meaning)) {
            return;
        } else {
            setAside(node, name);
        }
        node.attributes.put(name, meaning);
    }

    void setAside(MutableTree node, String name) {
        Attribute value = node.attributes.remove(name);
        if (value != null) {
            String keptAs = name + "Original";
            while (node.attributes.putIfAbsent(keptAs, value) != null) {
                keptAs += "_";
            }
            report(node, name + " is not as openPMD 1.1.0 has it; the stored value is kept as " + keptAs);
        }
    }

    /** Gives a node, and all below it, the types and shapes that openPMD-api can read. */
    void makePortable(MutableTree node) {
        makeAttributesPortable(node);
        if (node.type != null) {
            retype(node, ReferenceCompatibility.typeFor(node.type));
        }
        node.children.values().forEach(this::makePortable);
    }

    void makeAttributesPortable(MutableTree node) {
        for (Map.Entry<String, Attribute> attribute : List.copyOf(node.attributes.entrySet())) {
            String name = attribute.getKey();
            Attribute value = attribute.getValue();
            if (value.count() == 0) {
                node.attributes.remove(name);
                report(node, name + " is an empty list, which openPMD-api cannot read; it is removed");
                continue;
            }
            Attribute portable = ReferenceCompatibility.isPortable(value) ? value : ReferenceCompatibility.of(value);
            if (!portable.equals(value)) {
                report(node, name + " is " + value.describe() + "; " + portable.describe() + " is written");
            }
            node.attributes.put(name, value.type() == DataType.STRING ? asUtf8(node, name, portable) : portable);
        }
    }

    void retype(MutableTree dataset, DataType type) {
        if (dataset.type != type) {
            report(dataset, "its elements are " + dataset.type + "; they are written as " + type);
            dataset.type = type;
        }
    }

    /** Adds a record or a component to its group, under a name that the standard allows. */
    void addNamed(MutableTree parent, String name, MutableTree child) {
        String given = parent.add(name.replaceAll("[^A-Za-z0-9_]", "_"), child);
        if (!given.equals(name)) {
            report(child, name + " is renamed to " + given);
        }
    }

    /** Renames the children whose names the standard does not allow. */
    void fixNames(MutableTree parent) {
        for (Map.Entry<String, MutableTree> child : List.copyOf(parent.children.entrySet())) {
            if (!RecordFinder.isValidName(child.getKey())) {
                addNamed(parent, child.getKey(), requireNonNull(parent.children.remove(child.getKey())));
            }
        }
    }

    /** Python fails on other text. Latin-1 gives every byte a character, so none is lost. */
    private Attribute asUtf8(MutableTree node, String name, Attribute value) {
        List<String> texts = new ArrayList<>();
        for (byte[] text : value.textBytes()) {
            try {
                texts.add(StandardCharsets.UTF_8
                        .newDecoder()
                        .decode(ByteBuffer.wrap(text))
                        .toString());
            } catch (CharacterCodingException e) {
                texts.add(new String(text, StandardCharsets.ISO_8859_1));
                report(node, name + " is not UTF-8; it is taken for Latin-1");
            }
        }
        return Attribute.of(texts).withShape(value.shape());
    }

    private static boolean haveSameValue(Attribute stored, Attribute meaning) {
        if (stored.rank() > 1) {
            return false;
        }
        if (stored.type() == DataType.STRING || meaning.type() == DataType.STRING) {
            return stored.type() == meaning.type() && stored.asStrings().equals(meaning.asStrings());
        }
        return (stored.type().isInteger() || stored.type().isFloat())
                && Arrays.equals(stored.asDoubles(), meaning.asDoubles());
    }
}
