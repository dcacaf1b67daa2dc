package io.openpmd4j.options;

import java.util.Locale;

/** How the iterations of a series are laid out. */
public enum Encoding {
    /** One file for each iteration; the name of the series has {@code %T} where the index goes. */
    FILE("fileBased"),
    /** One file, with a group for each iteration. */
    GROUP("groupBased"),
    /** One file, with a step for each iteration, in which the same names take new values. */
    VARIABLE("variableBased");

    private final String standardName;

    Encoding(String standardName) {
        this.standardName = standardName;
    }

    /** Returns the value of the root attribute {@code iterationEncoding}, such as {@code fileBased}. */
    public String standardName() {
        return standardName;
    }

    /** Returns the name in lower case, as the command line has it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
