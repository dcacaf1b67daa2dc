package io.openpmd4j.json.internal;

import io.openpmd4j.testdata.BackendContract;
import io.openpmd4j.testdata.Declaration;

abstract class TextContract extends BackendContract {
    @Override
    protected Declaration declaration() {
        return Declaration.TEXT;
    }
}
