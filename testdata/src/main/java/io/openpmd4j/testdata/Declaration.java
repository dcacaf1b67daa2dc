package io.openpmd4j.testdata;

import io.openpmd4j.data.DataType;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Subject.Gap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a backend declares that it cannot hold, and the compressions with which it is tested.
 */
record Declaration(
        Set<Gap> gaps,
        Set<DataType> refusedDatasetTypes,
        Set<DataType> refusedAttributeTypes,
        List<String> compressions) {
    static final Declaration HDF5 =
            new Declaration(Set.of(), Set.of(), Set.of(), List.of("deflate:1", "zstd:3", "lz4:1:noshuffle"));
    static final Declaration ZARR = new Declaration(
            Set.of(),
            Set.of(DataType.LONG_DOUBLE, DataType.COMPLEX_LONG_DOUBLE),
            Set.of(),
            List.of("deflate", "deflate:6:noshuffle", "zstd", "zstd:3:noshuffle", "lz4"));
    static final Declaration BP = new Declaration(
            Set.of(Gap.EMPTY_NUMBER_LISTS, Gap.EMPTY_STRING_LISTS),
            Set.of(DataType.FLOAT16, DataType.COMPLEX_LONG_DOUBLE),
            Set.of(DataType.FLOAT16, DataType.COMPLEX_LONG_DOUBLE),
            List.of("zstd", "lz4:1:noshuffle", "deflate:3", "bzip2"));
    static final Declaration BP_VARIABLE = new Declaration(
            Set.of(Gap.EMPTY_NUMBER_LISTS, Gap.EMPTY_STRING_LISTS, Gap.CHANGE_OF_TYPE),
            BP.refusedDatasetTypes,
            BP.refusedAttributeTypes,
            BP.compressions);
    static final Declaration TEXT = new Declaration(
            Set.of(Gap.ATTRIBUTES_OF_HIGHER_RANK, Gap.TEXT_THAT_IS_NOT_UTF8, Gap.DATASETS_OF_RANK_ZERO),
            Set.of(DataType.FLOAT16),
            Set.of(DataType.FLOAT16),
            List.of());

    /** Returns that of the backend and encoding which a series' name and options choose. */
    static Declaration of(String name, Options options) {
        return switch (name.substring(name.lastIndexOf('.'))) {
            case ".h5" -> HDF5;
            case ".zarr" -> ZARR;
            case ".bp5", ".bp" ->
                name.contains("%") || options.encoding().equals(Optional.of(Encoding.GROUP)) ? BP : BP_VARIABLE;
            case ".sst" -> BP_VARIABLE;
            case ".json", ".toml" -> TEXT;
            default -> throw new IllegalArgumentException("no backend is declared for " + name);
        };
    }
}
