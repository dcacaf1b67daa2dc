package io.openpmd4j.internal.tree;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodePathsTest {
    @ParameterizedTest
    @CsvSource({"'', ''", "/, ''", "//, ''", "a, a", "/a/b/, a/b", "a//b, a/b", "./a/./b.c/., a/b.c"})
    void normalizingDropsEmptyAndDotElements(String typed, String path) {
        assertThat(NodePaths.normalize(typed)).isEqualTo(path);
    }
}
