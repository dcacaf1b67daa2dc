package io.openpmd4j.testdata;

import io.openpmd4j.data.DataType;
import io.openpmd4j.testdata.Subject.Gap;
import java.util.List;
import java.util.Set;

/**
 * What a backend declares that it cannot hold, and the compressions with which it is tested.
 */
public record Declaration(
        Set<Gap> gaps,
        Set<DataType> refusedDatasetTypes,
        Set<DataType> refusedAttributeTypes,
        List<String> compressions) {
    public static final Declaration NO_GAPS = new Declaration(Set.of(), Set.of(), Set.of(), List.of());
    public static final Declaration HDF5 =
            new Declaration(Set.of(), Set.of(), Set.of(), List.of("deflate:1", "zstd:3", "lz4:1:noshuffle"));
    public static final Declaration ZARR = new Declaration(
            Set.of(),
            Set.of(DataType.LONG_DOUBLE, DataType.COMPLEX_LONG_DOUBLE),
            Set.of(),
            List.of("deflate", "deflate:6:noshuffle", "zstd", "zstd:3:noshuffle", "lz4"));
    public static final Declaration BP = new Declaration(
            Set.of(Gap.EMPTY_NUMBER_LISTS, Gap.EMPTY_STRING_LISTS),
            Set.of(DataType.FLOAT16, DataType.COMPLEX_LONG_DOUBLE),
            Set.of(DataType.FLOAT16, DataType.COMPLEX_LONG_DOUBLE),
            List.of("zstd", "lz4:1:noshuffle", "deflate:3", "bzip2"));
    public static final Declaration BP_VARIABLE = new Declaration(
            Set.of(Gap.EMPTY_NUMBER_LISTS, Gap.EMPTY_STRING_LISTS, Gap.CHANGE_OF_TYPE),
            BP.refusedDatasetTypes,
            BP.refusedAttributeTypes,
            BP.compressions);
    public static final Declaration TEXT = new Declaration(
            Set.of(Gap.ATTRIBUTES_OF_HIGHER_RANK, Gap.TEXT_THAT_IS_NOT_UTF8, Gap.DATASETS_OF_RANK_ZERO),
            Set.of(DataType.FLOAT16),
            Set.of(DataType.FLOAT16),
            List.of());

    /** Returns that of a series' name, in the encoding that the name gives it by default. */
    public static Declaration of(String name) {
        return switch (name.substring(name.lastIndexOf('.'))) {
            case ".h5" -> HDF5;
            case ".zarr" -> ZARR;
            case ".bp5" -> name.contains("%") ? BP : BP_VARIABLE;
            default -> TEXT;
        };
    }
}
