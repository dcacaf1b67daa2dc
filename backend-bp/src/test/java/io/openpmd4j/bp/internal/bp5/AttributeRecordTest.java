package io.openpmd4j.bp.internal.bp5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.TypeCodes;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.memory.ByteSink;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AttributeRecordTest {
    /** Three bytes for each character. */
    private static final String NAME = "電".repeat(40);

    @Test
    void aSharedNameCountsWithItsBytesWhetherDecodedOrRemembered() {
        for (AttributeNames names : List.of(AttributeNames.RECENT, AttributeNames.ofOneRecord())) {
            for (int pass = 0; pass < 2; pass++) {
                assertThatThrownBy(() -> namesIn(sharingOneName(3), names))
                        .isInstanceOf(DamagedDataException.class)
                        .hasMessageContaining("bytes of attributes");
            }
            assertThat(namesIn(sharingOneName(1), names)).containsExactly(NAME);
        }
    }

    private static List<String> namesIn(Bytes record, AttributeNames names) {
        List<String> found = new ArrayList<>();
        FfsStruct struct = new FfsStruct(AttributeRecord.STRUCT, 32, List.of());
        AttributeRecord.read(struct, record, names, name -> true, (name, value) -> found.add(name));
        return found;
    }

    private static Bytes sharingOneName(int entries) {
        long value = 32 + (long) AttributeRecord.ENTRY * entries;
        ByteSink record = new ByteSink(512);
        record.padTo(FfsStruct.RECORD_HEADER).u64(entries).u64(32).skip(16);
        for (int i = 0; i < entries; i++) {
            record.u64(value + 1).u64(1).u64(value);
        }
        record.u8(7).u8(AttributeRecord.SCALAR_TAG + TypeCodes.bp5(DataType.UINT8));
        record.terminated(NAME);
        return new Bytes(record.toArray());
    }
}
