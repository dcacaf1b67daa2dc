package io.openpmd4j.bp.internal;

class VariableEncodingTest extends BpContract {
    @Override
    protected String name() {
        return "run.bp5";
    }

    @Override
    protected boolean followsWindowsRules() {
        return false;
    }
}
