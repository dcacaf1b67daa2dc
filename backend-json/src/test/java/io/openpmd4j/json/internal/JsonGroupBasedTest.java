package io.openpmd4j.json.internal;

class JsonGroupBasedTest extends TextContract {
    @Override
    protected String name() {
        return "run.json";
    }
}
