package io.openpmd4j.bp.internal;

import io.openpmd4j.testdata.Declaration;

class VariableEncodingTest extends BpContract {
    @Override
    protected Declaration declaration() {
        return Declaration.BP_VARIABLE;
    }

    @Override
    protected String name() {
        return "run.bp5";
    }

    @Override
    protected boolean followsWindowsRules() {
        return false;
    }
}
