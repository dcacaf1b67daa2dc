package io.openpmd4j.spark.internal.write;

import io.openpmd4j.Iteration;
import java.io.Serializable;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;

/** What the parts of one iteration hold. */
interface Content extends Serializable {
    /** Stores one task's rows of the iteration. */
    interface Writer {
        /** Takes a row, which Spark reuses afterwards. */
        void write(InternalRow row, String species);

        /** Stores what is buffered, and returns the paths of the meshes or species, by their names. */
        Map<String, String> finish();
    }

    /** Starts on a part, with buffers for so many rows. */
    Writer writerTo(Iteration part, int bufferRows);
}
