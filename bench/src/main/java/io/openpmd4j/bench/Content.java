package io.openpmd4j.bench;

import io.openpmd4j.Iteration;

/** What each iteration of a workload's series holds. Its arrays are made before the timer starts. */
interface Content {
    long iterations();

    void store(Iteration iteration);

    /** Loads what the workload reads of an iteration, and returns its checksum. */
    double load(Iteration iteration);
}
