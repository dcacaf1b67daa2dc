package io.openpmd4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.storage.Storages;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Only names are made here; nothing is asked for. */
class UrlNamesTest {
    @Test
    void aUrlShowsNeitherItsPasswordNorItsQuery() {
        Path path = Series.pathOf("HTTPS://me:se@cret@127.0.0.1:8/a/run.h5?token=secret#top");
        assertThat(path.toString()).isEqualTo("https://127.0.0.1:8/a/run.h5");
        assertThat(path.resolveSibling("b.h5").toUri()).hasToString("https://127.0.0.1:8/a/b.h5?token=secret");
        assertThatThrownBy(() -> Series.pathOf("https://me:se/cret@127.0.0.1/run.h5"))
                .isInstanceOf(MisuseException.class)
                .hasMessageNotContaining("cret");
    }

    @Test
    void escapesAreDecodedAndMarksAreNot() {
        Path path = Series.pathOf("http://127.0.0.1/my%20Trial/a+b%2Bc/ü x/run_%06T.%E");
        assertThat(path.toString()).isEqualTo("http://127.0.0.1/my Trial/a+b+c/ü x/run_%06T.%E");
        assertThat(path.getParent().toUri()).hasToString("http://127.0.0.1/my%20Trial/a+b%2Bc/%C3%BC%20x");
        assertThat(Series.pathOf("s3://bucket/a%20b?c#d").getFileName().toString())
                .isEqualTo("a%20b?c#d");
    }

    @Test
    void noNameLeadsOffTheServer() {
        Path path = Series.pathOf("http://127.0.0.1/a/b");
        assertThat(path.resolve("../../../c").normalize().toString()).isEqualTo("http://127.0.0.1/c");
        assertThat(path.resolve(Path.of("/c")).toString()).isEqualTo("http://127.0.0.1/c");
        assertThatThrownBy(() -> Files.exists(path)).isInstanceOf(MisuseException.class);
    }

    @Test
    void aUrlSurvivesPathOfAndAFileUrlIsLocal() {
        String name = "s3://bucket/run_%T.h5";
        assertThat(Storages.restoreUrl(Path.of(name)).toString()).isEqualTo(name);
        assertThat(Series.pathOf("file:///a%20b/run_%T.h5")).isEqualTo(Path.of("/a b/run_%T.h5"));
        assertThat(Series.pathOf("./s3://bucket")).isEqualTo(Path.of("./s3:/bucket"));
    }
}
