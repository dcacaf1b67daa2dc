package io.openpmd4j.bp.internal;

import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;

class GroupEncodingTest extends BpContract {
    @Override
    protected String name() {
        return "run.bp5";
    }

    @Override
    protected Options options() {
        return Options.defaults().withEncoding(Encoding.GROUP);
    }
}
