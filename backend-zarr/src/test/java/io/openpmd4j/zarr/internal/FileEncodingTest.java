package io.openpmd4j.zarr.internal;

class FileEncodingTest extends ZarrContract {
    @Override
    protected String name() {
        return "run_%T.zarr";
    }
}
