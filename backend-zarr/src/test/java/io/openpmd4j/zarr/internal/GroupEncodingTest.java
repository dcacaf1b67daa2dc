package io.openpmd4j.zarr.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class GroupEncodingTest extends ZarrContract {
    @Override
    protected String name() {
        return "run.zarr";
    }

    /** Most kills leave the same store, so the peers read each different one once. */
    @Test
    @Tag(Peers.TAG)
    void peersReadWhatEveryKillLeavesWithNoWarning() {
        Set<String> seen = new HashSet<>();
        List<Path> stores = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (Wreck wreck : kills()) {
            if (wreck.disk().kind(path()) == Kind.ABSENT || !seen.add(contents(wreck.disk(), path()))) {
                continue;
            }
            Path copy = directory.resolve("wreck" + stores.size());
            wreck.disk().exportTo(copy);
            stores.add(copy.resolve(name()));
            List<Long> whole = Sample.wholeIterations(copy.resolve(name()));
            assertThat(whole).as(wreck.when()).containsAll(wreck.promised()).isSubsetOf(wreck.allowed());
            List<String> names = whole.stream().map(String::valueOf).toList();
            expected.add(name() + " consolidated=False iterations=" + String.join(",", names) + " arrays="
                    + 2 * whole.size());
        }
        assertThat(stores).hasSizeGreaterThan(7);
        assertThat(Peers.python("testdata/peers/zarr/check.py", stores.toArray())
                        .lines())
                .containsExactlyElementsOf(expected);
    }
}
