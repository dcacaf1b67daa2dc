package io.openpmd4j.bp.internal;

import java.util.Set;

class VariableEncodingTest extends BpContract {
    @Override
    protected String name() {
        return "run.bp5";
    }

    @Override
    protected Set<Gap> gaps() {
        return Set.of(Gap.EMPTY_NUMBER_LISTS, Gap.EMPTY_STRING_LISTS, Gap.CHANGE_OF_TYPE);
    }

    @Override
    protected boolean followsWindowsRules() {
        return false;
    }
}
