package io.openpmd4j.internal.schema;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.tree.Tree;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the standard's attributes from one node, whatever form they have, and notes each thing that it tolerates. */
public final class LenientAttributes {
    private final Tree tree;
    private final String path;
    private final Map<String, Attribute> attributes;

    public LenientAttributes(Tree tree, String path) {
        this.tree = tree;
        this.path = path;
        this.attributes = tree.attributes(path);
    }

    public boolean has(String name) {
        return attributes.containsKey(name);
    }

    /** Returns a text attribute without surrounding blanks, or null if there is none. */
    public @Nullable String text(String name) {
        List<String> texts = texts(name);
        return texts.isEmpty() ? null : texts.get(0);
    }

    /** Returns a list of texts without surrounding blanks; empty if there is none. */
    public List<String> texts(String name) {
        Attribute value = attributes.get(name);
        List<String> texts = new ArrayList<>();
        if (value != null && value.type() == DataType.STRING) {
            for (String text : value.asStrings()) {
                texts.add(text.trim());
            }
        } else if (value != null && value.type().size() == 1 && value.type() != DataType.BOOL) {
            // Some writers store a text as its characters.
            texts.add(StandardCharsets.UTF_8.decode(value.bytes()).toString().trim());
        } else if (value != null) {
            tree.tolerate(path, name + " is " + value.describe() + " where text belongs, and is ignored");
        }
        return texts;
    }

    /** Returns the numbers of an attribute; none if it is absent. A scale that is no number must not be guessed. */
    public double[] numbers(String name) {
        Attribute value = attributes.get(name);
        if (value == null) {
            return new double[0];
        }
        if (value.type() == DataType.STRING || value.type().isComplex()) {
            throw new DamagedDataException(name + " is the " + value.describe() + " " + value + ", not a real number")
                    .at("/" + path);
        }
        return value.asDoubles();
    }

    /** Returns a number that the standard requires, or {@code fallback}. */
    public double number(String name, double fallback) {
        double[] values = numbers(name);
        if (values.length == 0) {
            tree.tolerate(path, name + " is missing; " + fallback + " is assumed");
            return fallback;
        }
        if (values.length > 1) {
            tree.tolerate(path, name + " has " + values.length + " entries; the first is used");
        } else {
            noteForm(name, false);
        }
        return values[0];
    }

    /** Returns one number for each of {@code axes}: a single one serves for all, and surplus ones are dropped. */
    public double[] perAxis(String name, int axes, double fallback) {
        double[] values = numbers(name);
        if (values.length == 0) {
            tree.tolerate(path, name + " is missing; " + fallback + " is assumed");
        } else if (values.length != axes) {
            tree.tolerate(path, name + " has " + values.length + " entries for " + axes + " axes");
        } else {
            noteForm(name, true);
        }
        return fit(values, axes, fallback);
    }

    /** Notes integers for floats, and a list for a scalar. Some formats cannot tell a scalar from a list of one. */
    void noteForm(String name, boolean list) {
        Attribute value = attributes.get(name);
        if (value != null && (!value.type().isFloat() || value.rank() > (list ? 1 : 0))) {
            tree.tolerate(path, name + " is " + value.describe() + ", not " + (list ? "a list of floats" : "a float"));
        }
    }

    /** Returns one number for each axis: a single one serves for all. */
    public static double[] fit(double[] values, int axes, double fallback) {
        double[] fitted = Arrays.copyOf(values, axes);
        for (int axis = values.length; axis < axes; axis++) {
            fitted[axis] = values.length == 1 ? values[0] : fallback;
        }
        return fitted;
    }
}
