package io.openpmd4j.internal.array;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.data.Box;
import java.util.List;
import org.junit.jupiter.api.Test;

class BoxIndexTest {
    /** A damaged file may place its blocks anywhere. */
    @Test
    void boxesMayLieFartherApartThanOneBoxCanReach() {
        Box near = Box.whole(2, 2);
        Box far = Box.of(new long[] {1L << 60, 1L << 60}, new long[] {2, 2});
        BoxIndex index = new BoxIndex(List.of(far, near));
        assertThat(index.meeting(Box.whole(1, 1))).containsExactly(1);
        assertThat(index.meeting(far)).containsExactly(0);
        assertThat(BoxIndex.visibleParts(List.of(far, near))).isEmpty();
    }
}
