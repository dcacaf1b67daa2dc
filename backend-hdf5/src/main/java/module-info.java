/** openPMD series in HDF5 files. */
@SuppressWarnings("requires-automatic")
module io.openpmd4j.backend.hdf {
    requires transitive io.openpmd4j;
    requires com.github.luben.zstd_jni;
    requires com.google.common;
    requires io.jhdf;
    requires org.lz4.java;

    provides io.openpmd4j.internal.format.Format with
            io.openpmd4j.hdf5.internal.Hdf5Format;
    provides io.openpmd4j.internal.settings.BackendSettings with
            io.openpmd4j.hdf5.internal.Hdf5Settings;
}
