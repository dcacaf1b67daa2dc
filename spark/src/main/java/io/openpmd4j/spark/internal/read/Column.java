package io.openpmd4j.spark.internal.read;

import io.openpmd4j.data.Box;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.vectorized.ColumnVector;

/** One column of one iteration's rows. A row is an element of an array, and a box is a set of rows in row-major order. */
interface Column {
    DataType type();

    /** Returns what is needed to store the values again with their meaning. */
    default Metadata metadata() {
        return Metadata.empty();
    }

    ColumnVector read(Box box);

    /** Returns regions that are known, without reading them, to hold no value in a range. They may overlap. */
    List<Box> outside(Bounds bounds);
}
