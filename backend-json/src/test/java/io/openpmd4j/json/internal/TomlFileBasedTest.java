package io.openpmd4j.json.internal;

class TomlFileBasedTest extends TextContract {
    @Override
    protected String name() {
        return "run_%T.toml";
    }
}
