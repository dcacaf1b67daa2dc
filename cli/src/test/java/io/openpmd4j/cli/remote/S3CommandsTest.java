package io.openpmd4j.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.cli.Cli;
import io.openpmd4j.cli.Main;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.convert.Progress;
import io.openpmd4j.data.DataType;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import io.openpmd4j.testdata.server.ObjectServer;
import io.openpmd4j.testdata.server.TestServer;
import io.openpmd4j.testdata.server.WebServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3CommandsTest {
    @TempDir
    Path directory;

    @BeforeEach
    void write() {
        try (Series series = Series.create(directory.resolve("in.zarr"))) {
            Sample.write(series, 1, 2);
        }
    }

    @Test
    void aConversionStopsWhenItsServerFailsAndCanBeContinued() {
        try (WebServer web = new WebServer(directory, true);
                ObjectServer s3 = new ObjectServer()) {
            String input = web.url() + "/in.zarr";
            String output = "s3://bucket/runs/out_%T.h5";
            String options = "--options=" + s3.optionText();
            String outconfig = "--outconfig=" + s3.optionText();
            TestServer.Fault atIteration2 = (number, exchange) ->
                    exchange.getRequestURI().getPath().contains("/2/meshes/E/x/c") && TestServer.answer(exchange, 403);
            web.inject(atIteration2);
            Child failed = Cli.run("convert", input, output, outconfig);
            assertThat(failed.status()).isEqualTo(3);
            assertThat(failed.err()).contains("403");
            assertThat(s3.keys()).containsExactly("runs/out_1.h5");

            web.reset();
            Cli.run("convert", input, output, outconfig, "--append", "--iterations=2")
                    .succeeded();
            List<String> keys = s3.keys();
            web.inject(atIteration2);
            assertThat(Cli.run("convert", input, output, outconfig, "--overwrite")
                            .err())
                    .contains("403");
            assertThat(s3.keys()).isEqualTo(keys);
            web.reset();
            Cli.run("diff", input, output, options).succeeded();
            assertThat(Cli.run("ls", "s3://bucket/runs", options).succeeded()).contains(output);
            assertThat(Cli.run("repair", "s3://bucket/runs", options).succeeded())
                    .contains("nothing to repair");
            assertThat(Cli.run("convert", output, output, "--inconfig", s3.optionText(), outconfig, "--overwrite")
                            .err())
                    .contains("overlaps");
        }
    }

    @Test
    void aConversionTellsHowFarItIs() {
        try (Series series = Series.append(directory.resolve("in.zarr"))) {
            Iteration iteration = series.createIteration(3);
            iteration.group().createDataset("large", DataType.INT8, 3 << 20).store(new byte[3 << 20]);
            iteration.commit();
        }
        List<Progress> seen = new ArrayList<>();
        Conversion.Result result = Conversion.of(directory.resolve("in.zarr"), directory.resolve("out.h5"))
                .withMonitor(seen::add)
                .run();
        assertThat(seen).startsWith(new Progress(0, OptionalLong.of(3), 48));
        assertThat(seen).endsWith(new Progress(3, OptionalLong.of(3), result.bytes()));
    }

    @Test
    void aLocalSeriesLoadsNothingOfAnyOtherStorage() {
        assertThat(Child.run(Child.java(List.of("-verbose:class"), Main.class, "ls", directory.resolve("in.zarr")))
                        .succeeded())
                .contains("LocalStorage")
                .doesNotContain("software.amazon", "UrlPath", "internal.remote", "internal.archive", "locate.Places");
    }
}
