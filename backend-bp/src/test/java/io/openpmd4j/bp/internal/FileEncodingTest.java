package io.openpmd4j.bp.internal;

class FileEncodingTest extends BpContract {
    @Override
    protected String name() {
        return "run_%T.bp";
    }

    @Override
    protected boolean followsWindowsRules() {
        return false;
    }
}
