package io.openpmd4j.json.internal;

class TomlGroupBasedTest extends TextContract {
    @Override
    protected String name() {
        return "run.toml";
    }
}
