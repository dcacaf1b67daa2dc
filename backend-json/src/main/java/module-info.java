/** openPMD series in JSON and TOML files. */
module io.openpmd4j.backend.json {
    requires transitive io.openpmd4j;
    requires com.fasterxml.jackson.core;
    requires com.google.common;

    provides io.openpmd4j.internal.format.Format with
            io.openpmd4j.json.internal.JsonFormat,
            io.openpmd4j.json.internal.TomlFormat;
    provides io.openpmd4j.internal.settings.BackendSettings with
            io.openpmd4j.json.internal.JsonFormat,
            io.openpmd4j.json.internal.TomlFormat;
}
