package io.openpmd4j.hdf5.internal;

class Hdf5FileBasedTest extends Hdf5Contract {
    @Override
    protected String name() {
        return "run_%T.h5";
    }
}
