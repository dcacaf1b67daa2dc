/** Shows an openPMD series in a browser. */
@SuppressWarnings("requires-automatic") // The jar of d3 holds only scripts.
module io.openpmd4j.viewer {
    requires com.fasterxml.jackson.databind;
    requires d3;
    requires transitive io.openpmd4j;
    requires io.openpmd4j.analysis;
    requires jdk.httpserver;

    exports io.openpmd4j.viewer;
}
