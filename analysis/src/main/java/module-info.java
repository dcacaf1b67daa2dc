/** SI values, selections and statistics of openPMD series. */
module io.openpmd4j.analysis {
    requires com.google.common;
    requires java.desktop;
    requires transitive io.openpmd4j;

    exports io.openpmd4j.analysis;
    exports io.openpmd4j.analysis.plot;
    exports io.openpmd4j.analysis.vtk;
}
