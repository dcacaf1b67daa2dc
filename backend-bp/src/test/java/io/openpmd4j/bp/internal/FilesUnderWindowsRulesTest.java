package io.openpmd4j.bp.internal;

import io.openpmd4j.testdata.RestartContract;

/** The contract of the group encoding runs under these rules too. */
class FilesUnderWindowsRulesTest extends RestartContract {
    @Override
    protected String name() {
        return "run_%T.bp5";
    }
}
