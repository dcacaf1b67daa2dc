/** The openPMD object tree, conversion and validation. Backends are found as services. */
@SuppressWarnings({"module", "requires-automatic"}) // The backends are built after this module.
module io.openpmd4j {
    requires com.fasterxml.jackson.databind;
    requires com.fasterxml.jackson.dataformat.toml;
    requires com.google.common;
    requires java.management;
    requires jdk.net;
    requires jdk.unsupported;
    requires org.apache.commons.compress;
    requires transitive org.jspecify;

    // Each backend requires the codec libraries that its format uses.
    requires static com.github.luben.zstd_jni;
    requires static org.lz4.java;

    exports io.openpmd4j;
    exports io.openpmd4j.convert;
    exports io.openpmd4j.data;
    exports io.openpmd4j.error;
    exports io.openpmd4j.options;
    exports io.openpmd4j.parallel;
    exports io.openpmd4j.validate;
    exports io.openpmd4j.internal.array to
            io.openpmd4j.backend.bp,
            io.openpmd4j.backend.hdf,
            io.openpmd4j.backend.json,
            io.openpmd4j.backend.zarr;
    exports io.openpmd4j.internal.bulk to
            io.openpmd4j.backend.bp,
            io.openpmd4j.backend.hdf,
            io.openpmd4j.backend.zarr;
    exports io.openpmd4j.internal.codec to
            io.openpmd4j.backend.bp,
            io.openpmd4j.backend.hdf,
            io.openpmd4j.backend.zarr;
    exports io.openpmd4j.internal.concurrent to
            io.openpmd4j.backend.bp,
            io.openpmd4j.backend.hdf,
            io.openpmd4j.backend.zarr,
            io.openpmd4j.storage.aws;
    exports io.openpmd4j.internal.format to
            io.openpmd4j.backend.bp,
            io.openpmd4j.backend.hdf,
            io.openpmd4j.backend.json,
            io.openpmd4j.backend.zarr;
    exports io.openpmd4j.internal.memory to
            io.openpmd4j.backend.bp,
            io.openpmd4j.backend.hdf,
            io.openpmd4j.backend.json,
            io.openpmd4j.backend.zarr;
    exports io.openpmd4j.internal.net to
            io.openpmd4j.backend.bp;
    exports io.openpmd4j.internal.plan to
            io.openpmd4j.backend.bp,
            io.openpmd4j.backend.hdf,
            io.openpmd4j.backend.zarr;
    exports io.openpmd4j.internal.remote to
            io.openpmd4j.storage.aws;
    exports io.openpmd4j.internal.resource to
            io.openpmd4j.backend.bp,
            io.openpmd4j.backend.hdf,
            io.openpmd4j.backend.zarr,
            io.openpmd4j.storage.aws;
    exports io.openpmd4j.internal.settings to
            io.openpmd4j.backend.bp,
            io.openpmd4j.backend.hdf,
            io.openpmd4j.backend.json,
            io.openpmd4j.backend.zarr;
    exports io.openpmd4j.internal.storage to
            io.openpmd4j.backend.bp,
            io.openpmd4j.backend.hdf,
            io.openpmd4j.backend.json,
            io.openpmd4j.backend.zarr,
            io.openpmd4j.storage.aws;
    exports io.openpmd4j.internal.text to
            io.openpmd4j.backend.bp,
            io.openpmd4j.backend.hdf,
            io.openpmd4j.backend.json,
            io.openpmd4j.backend.zarr;
    exports io.openpmd4j.internal.tree to
            io.openpmd4j.backend.bp,
            io.openpmd4j.backend.hdf,
            io.openpmd4j.backend.json,
            io.openpmd4j.backend.zarr;
    exports io.openpmd4j.internal.wire to
            io.openpmd4j.backend.bp,
            io.openpmd4j.backend.hdf,
            io.openpmd4j.backend.zarr;

    uses io.openpmd4j.internal.format.Format;
    uses io.openpmd4j.internal.remote.UrlProvider;
    uses io.openpmd4j.internal.settings.BackendSettings;
    uses io.openpmd4j.internal.storage.StorageProvider;
}
