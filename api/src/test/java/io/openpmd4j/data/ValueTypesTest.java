package io.openpmd4j.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ValueTypesTest {
    @Test
    void splittingABoxCoversEachElementOnceInRowMajorOrder() {
        Random random = new Random(3);
        for (int round = 0; round < 200; round++) {
            Box box = Box.of(
                    random.longs(3, 0, 5).toArray(), random.longs(3, 1, 6).toArray());
            int most = 1 + random.nextInt(40);
            List<Box> cells = new ArrayList<>();
            for (Box piece : box.split(most)) {
                assertThat(piece.count()).isBetween(1L, (long) most);
                piece.split(1).forEach(cells::add);
            }
            assertThat(cells).doesNotHaveDuplicates().hasSize((int) box.count()).allMatch(box::contains);
            assertThat(cells).isSortedAccordingTo(Comparator.comparing(Box::offset, Arrays::compare));
        }
    }

    @Test
    void aBoxThatCannotBeCountedIsRefused() {
        assertThatThrownBy(() -> Box.whole(1L << 40, 1L << 40)).isInstanceOf(MisuseException.class);
        assertThatThrownBy(() -> Box.of(Long.MAX_VALUE, 1)).isInstanceOf(MisuseException.class);
        assertThatThrownBy(() -> Box.of(0, -1)).isInstanceOf(MisuseException.class);
    }

    @Test
    void unsignedValuesStayPositive() {
        assertThat(Values.of(DataType.UINT8, new byte[] {-1}).toDoubles()).containsExactly(255);
        assertThat(Values.of(DataType.UINT32, new int[] {-1}).toLongs()).containsExactly(4294967295L);
        Values largest = Values.of(DataType.UINT64, new long[] {-1});
        assertThat(largest.toDoubles()).containsExactly(0x1p64);
        assertThat(largest.format(0)).isEqualTo("18446744073709551615");
    }

    @Test
    void halfAndExtendedPrecisionWiden() {
        assertThat(Values.of(DataType.FLOAT16, new short[] {0x3c00, (short) 0xc100, 1, 0x7c00})
                        .toDoubles())
                .containsExactly(1, -2.5, 0x1p-24, Double.POSITIVE_INFINITY);
        assertThat(Attribute.of(DataType.LONG_DOUBLE, -0.1).asDouble()).isEqualTo(-0.1);
    }

    @Test
    void anAttributeIsItsTypeShapeAndBytes() {
        assertThat(Attribute.of(1.0))
                .isNotEqualTo(Attribute.of(new double[] {1}))
                .isNotEqualTo(Attribute.of(1f));
        assertThat(Attribute.of(Double.NaN)).isEqualTo(Attribute.of(Double.NaN));
        assertThat(Attribute.of(new long[6]).withShape(2, 3).shape()).containsExactly(2, 3);
        assertThatThrownBy(() -> Attribute.of(new long[6]).withShape(4)).isInstanceOf(MisuseException.class);
        assertThatThrownBy(() -> Attribute.of(DataType.UINT8, 256)).isInstanceOf(MisuseException.class);
        assertThatThrownBy(() -> Attribute.of(1.5).asLong()).isInstanceOf(MisuseException.class);
    }
}
