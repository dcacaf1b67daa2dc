package io.openpmd4j.json.internal;

import io.openpmd4j.testdata.BackendContract;

class TomlFileBasedTest extends BackendContract {
    @Override
    protected String name() {
        return "run_%T.toml";
    }
}
