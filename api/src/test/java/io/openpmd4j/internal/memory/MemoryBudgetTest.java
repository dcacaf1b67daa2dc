package io.openpmd4j.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private final long usual = MemoryBudget.capacity();

    @BeforeEach
    void emptyAllCaches() {
        MemoryBudget.setCapacity(0);
        MemoryBudget.setCapacity(MemoryBudget.used() + (4 << 20));
    }

    @AfterEach
    void restore() {
        MemoryBudget.setCapacity(usual);
    }

    @Test
    void manyCachesShareOneBoundAndTheIdlestGivesWay() {
        List<LruCache<Integer, String>> caches = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            caches.add(new LruCache<>(Long.MAX_VALUE));
            caches.get(0).get(0);
            caches.get(i).put(0, "chunk", 1_000_000);
            assertThat(MemoryBudget.used()).isLessThanOrEqualTo(MemoryBudget.capacity());
        }
        assertThat(caches.get(0).get(0)).isEqualTo("chunk");
        assertThat(caches.get(1).get(0)).isNull();
        assertThat(caches.get(19).get(0)).isEqualTo("chunk");
        long before = MemoryBudget.used();
        caches.forEach(LruCache::clear);
        assertThat(before - MemoryBudget.used()).isBetween(4_000_000L, 4_001_000L);
    }

    @Test
    void aReservationEmptiesCachesButNeverTakesAll() {
        LruCache<Integer, String> cache = new LruCache<>(Long.MAX_VALUE);
        cache.put(0, "chunk", 3 << 20);
        assertThat(MemoryBudget.tryReserve(2 << 20)).isTrue();
        assertThat(cache.get(0)).isNull();
        assertThat(MemoryBudget.tryReserve(MemoryBudget.capacity() - (2 << 20))).isFalse();
        MemoryBudget.unreserve(2 << 20);
    }

    @Test
    void aCacheDropsWhatWasUnusedForLongest() {
        LruCache<Integer, String> cache = new LruCache<>(3500);
        List.of(1, 2, 3).forEach(key -> cache.put(key, "value", 1000));
        cache.get(1);
        cache.put(4, "value", 1000);
        assertThat(Stream.of(1, 2, 3, 4).filter(key -> cache.get(key) != null)).containsExactly(1, 3, 4);
        cache.clear();
    }

    @Test
    void aLargeArrayCountsInWholeRegions() {
        assertThat(MemoryBudget.footprint(1000)).isEqualTo(1016);
        assertThat(MemoryBudget.footprint(32 << 20)).isGreaterThanOrEqualTo(33 << 20);
    }
}
