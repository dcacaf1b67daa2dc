package io.openpmd4j.json.internal;

import io.openpmd4j.data.DataType;
import io.openpmd4j.testdata.BackendContract;
import java.util.Set;

abstract class TextContract extends BackendContract {
    @Override
    protected Set<Gap> gaps() {
        return Set.of(Gap.ATTRIBUTES_OF_HIGHER_RANK, Gap.TEXT_THAT_IS_NOT_UTF8, Gap.DATASETS_OF_RANK_ZERO);
    }

    @Override
    protected Set<DataType> refusedDatasetTypes() {
        return Set.of(DataType.FLOAT16);
    }

    @Override
    protected Set<DataType> refusedAttributeTypes() {
        return Set.of(DataType.FLOAT16);
    }

    @Override
    protected boolean isText() {
        return true;
    }
}
