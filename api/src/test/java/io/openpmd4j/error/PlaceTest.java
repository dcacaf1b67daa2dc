package io.openpmd4j.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class PlaceTest {
    @Test
    void theWiderPlaceWinsOnceAndAnInnerOneJoinsTheReason() {
        DamagedDataException error = new DamagedDataException("too short")
                .at("chunk 3")
                .at("run.h5, iteration 5, E")
                .at("run.h5");
        assertThat(error.place()).isEqualTo("run.h5, iteration 5, E");
        assertThat(error.reason()).isEqualTo("chunk 3: too short");
        assertThat(error).hasMessage("run.h5, iteration 5, E: chunk 3: too short");
    }

    @Test
    void aFailedFlushKeepsItsIterationsAsFields() {
        FlushFailure failure = new FlushFailure(List.of(1L, -1L), List.of(7L));
        OpenPmdException error = new StorageException("full").after(failure).at("run.h5");
        assertThat(error.flushFailure()).contains(failure);
        assertThat(error.reason()).isEqualTo("full");
        assertThat(error).hasMessageEndingWith("safe iterations: 1, 18446744073709551615; perhaps not stored: 7");
    }
}
