package io.openpmd4j.bp.internal.bp5;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Series;
import io.openpmd4j.bp.internal.View;
import io.openpmd4j.bp.internal.model.BpFiles;
import io.openpmd4j.bp.internal.model.IndexHeader;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.storage.ForwardingFile;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A kill or a full disk after each page of a description that spans several. */
class FfsFormatWriterTest {
    @TempDir
    Path directory;

    private final List<Path> states = new ArrayList<>();

    @BeforeEach
    void addALargeDescription() {
        Path path = directory.resolve("run.bp5");
        try (Series series = Series.create(path, Options.defaults())) {
            Sample.write(series, 0);
        }
        Map<String, Variable> variables = new LinkedHashMap<>();
        for (int i = 0; i < 200; i++) {
            variables.put("/data/d" + i, new Variable(DataType.INT8, Box.whole(1), false, true, List.of()));
        }
        try (WritableFile file = Storages.LOCAL.openToWrite(path.resolve(FfsFormatReader.FILE))) {
            FfsFormatWriter log = new FfsFormatWriter(file.size(), true);
            log.add(requireNonNull(VariableRecord.of(variables, 0, 0).description()));
            log.writeTo(new PageByPage(file, () -> states.add(copyOf(path))));
        }
        assertThat(states).hasSizeGreaterThan(6);
    }

    @Test
    void everyStateHasOnlyWholeEntries() throws IOException {
        for (Path state : states) {
            Path file = state.resolve(FfsFormatReader.FILE);
            try (FfsFormatReader table = new FfsFormatReader(Storages.LOCAL.openToRead(file))) {
                table.refresh();
                assertThat(table.wholeLength()).isEqualTo(Files.size(file));
            }
        }
    }

    @Test
    @Tag(Peers.TAG)
    void openPmdApiReadsEveryState() {
        View.assertPeerAgrees(Peers.CURRENT, states, "linear", "random");
    }

    private Path copyOf(Path series) {
        try {
            Path copy = Files.createDirectory(directory.resolve(states.size() + ".bp5"));
            for (String name : List.of(IndexHeader.FILE, FfsFormatReader.FILE, BpFiles.METADATA, "data.0")) {
                Files.copy(series.resolve(name), copy.resolve(name));
            }
            return copy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class PageByPage extends ForwardingFile {
        private final Runnable afterPage;

        PageByPage(WritableFile file, Runnable afterPage) {
            super(file);
            this.afterPage = afterPage;
        }

        @Override
        public void write(ByteBuffer from, long position) {
            for (long at = position; from.hasRemaining(); ) {
                int length = (int) Math.min(from.remaining(), FfsFormatWriter.PAGE - at % FfsFormatWriter.PAGE);
                super.write(from.slice(from.position(), length), at);
                from.position(from.position() + length);
                at += length;
                afterPage.run();
            }
        }
    }
}
