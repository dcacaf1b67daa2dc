/** openPMD series in ADIOS2's BP files. */
@SuppressWarnings("requires-automatic")
module io.openpmd4j.backend.bp {
    requires transitive io.openpmd4j;
    requires com.github.luben.zstd_jni;
    requires org.apache.commons.compress;
    requires org.lz4.java;

    provides io.openpmd4j.internal.format.Format with
            io.openpmd4j.bp.internal.BpFormat;
    provides io.openpmd4j.internal.settings.BackendSettings with
            io.openpmd4j.bp.internal.BpSettings;
}
