package io.openpmd4j.bp.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.bp.internal.bp5.FfsFormatReader;
import io.openpmd4j.bp.internal.bp5.FfsFormatWriter;
import io.openpmd4j.testdata.BackendContract;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What BP declares in all its encodings. */
abstract class BpContract extends BackendContract {
    @Test
    @Tag(Peers.TAG)
    void openPmdApiReadsWhatAKillAtAnyOperationLeaves(@TempDir Path exports) throws IOException {
        Map<List<Object>, Path> distinct = new LinkedHashMap<>();
        int next = 0;
        long formatsEnd = 0;
        for (Wreck wreck : kills()) {
            Path copy = exports.resolve(String.valueOf(next++));
            wreck.disk().exportTo(copy);
            Path formats = copy.resolve(name()).resolve(FfsFormatReader.FILE);
            if (Files.exists(formats)) {
                long size = Files.size(formats);
                if (wreck.when().startsWith("killed during") && size > formatsEnd) {
                    // The simulated disk tears a write at any byte, and a kill only between pages; see FormatLogTest.
                    Fixtures.resize(formats, Math.max(formatsEnd, size - size % FfsFormatWriter.PAGE) - size);
                }
                formatsEnd = Files.size(formats);
            }
            if (!wreck.promised().isEmpty()) {
                distinct.putIfAbsent(visibleMetadata(copy), copy.resolve(name()));
            }
        }
        assertThat(distinct).hasSizeGreaterThan(3);
        View.assertPeerAgrees(Peers.CURRENT, distinct.values(), "linear", "random");
    }

    /** Most states differ only in what no reader looks at. */
    private static List<Object> visibleMetadata(Path top) {
        try (Stream<Path> files = Files.walk(top)) {
            List<Object> contents = new ArrayList<>();
            for (Path file : files.sorted().filter(Files::isRegularFile).toList()) {
                if (top.relativize(file).toString().matches("run[^/]*.(md.idx|mmd.0)")) {
                    contents.add(ByteBuffer.wrap(Files.readAllBytes(file)));
                }
            }
            return contents;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
