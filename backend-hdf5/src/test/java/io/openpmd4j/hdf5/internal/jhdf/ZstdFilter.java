package io.openpmd4j.hdf5.internal.jhdf;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStream;
import io.jhdf.filter.Filter;
import io.openpmd4j.hdf5.internal.filter.Filters;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The plugin that jhdf needs for zstd, as libhdf5 does. It shares no code with our codec. */
final class ZstdFilter implements Filter {
    @Override
    public int getId() {
        return Filters.ZSTD;
    }

    @Override
    public String getName() {
        return "zstd";
    }

    @Override
    public byte[] decode(byte[] encoded, int[] clientValues) {
        // jhdf leaves a Fletcher-32 checksum behind the frame.
        int length = (int) Zstd.findFrameCompressedSize(encoded);
        try (InputStream in = new ZstdInputStream(new ByteArrayInputStream(encoded, 0, length))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
