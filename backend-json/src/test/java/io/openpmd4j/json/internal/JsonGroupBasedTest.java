package io.openpmd4j.json.internal;

import io.openpmd4j.testdata.BackendContract;

class JsonGroupBasedTest extends BackendContract {
    @Override
    protected String name() {
        return "run.json";
    }
}
