package io.openpmd4j.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StallsTest {
    private static final long MILLI = 1_000_000;

    private final Stalls stalls = new Stalls(0);

    @Test
    void helpersThatSaveTimeGoOn() {
        stalls.note(0, 3 * MILLI, 4 * MILLI);
        assertThat(stalls.areRecent(3 * MILLI)).isFalse();
    }

    @Test
    void helpersRestInProportionToTheLoss() {
        stalls.note(0, 2 * MILLI, MILLI);
        assertThat(stalls.areRecent(41 * MILLI)).isTrue();
        assertThat(stalls.areRecent(42 * MILLI)).isFalse();
    }

    @Test
    void aLongStallIsSoonForgotten() {
        stalls.note(0, 5000 * MILLI, MILLI);
        assertThat(stalls.areRecent(5100 * MILLI)).isFalse();
    }
}
