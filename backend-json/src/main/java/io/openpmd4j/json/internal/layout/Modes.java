package io.openpmd4j.json.internal.layout;

import io.openpmd4j.json.internal.syntax.Keys;
import io.openpmd4j.json.internal.syntax.Value;
import io.openpmd4j.options.Options;

/** The settings that choose between openPMD-api's layouts. */
public record Modes(boolean shortAttributes, boolean template) {
    public static Modes of(Options options, String backend) {
        return new Modes(
                options.setting(backend + ".attribute.mode").orElse("long").equals("short"),
                options.setting(backend + ".dataset.mode").orElse("dataset").equals("template"));
    }

    /** Notes the modes in the root, from where openPMD-api takes them when it continues the file. */
    public void recordIn(Value.Table root) {
        root.obtain(Keys.INTERNAL)
                .put("attribute_mode", new Value.Text(shortAttributes ? "short" : "long"))
                .put("dataset_mode", new Value.Text(template ? "template" : "dataset"));
    }
}
