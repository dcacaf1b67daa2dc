package io.openpmd4j.internal.resource;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HandlePoolTest {
    private final List<String> open = new ArrayList<>();
    private final HandlePool<String, String> pool = new HandlePool<>(
            2,
            name -> {
                open.add(name);
                return name;
            },
            open::remove);

    @Test
    void theIdlestIsClosedAndNeverOneInUse() {
        try (var held = pool.borrow("a")) {
            held.get();
            List.of("b", "c", "d").forEach(this::use);
            assertThat(open).containsExactly("a", "d");
        }
    }

    @Test
    void closingBesideABorrowerLeaksNothing() {
        try (var held = pool.borrow("a")) {
            held.get();
            pool.close();
            assertThat(open).containsExactly("a");
        }
        use("late");
        assertThat(open).isEmpty();
    }

    private void use(String name) {
        try (var lease = pool.borrow(name)) {
            lease.get();
        }
    }
}
