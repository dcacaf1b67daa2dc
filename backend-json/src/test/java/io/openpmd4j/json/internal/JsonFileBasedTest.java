package io.openpmd4j.json.internal;

class JsonFileBasedTest extends TextContract {
    @Override
    protected String name() {
        return "run_%T.json";
    }
}
