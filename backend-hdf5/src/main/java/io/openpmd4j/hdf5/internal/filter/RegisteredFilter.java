package io.openpmd4j.hdf5.internal.filter;

import io.jhdf.exceptions.HdfFilterException;
import io.jhdf.filter.FilterManager;
import io.jhdf.filter.FilterPipeline;
import io.jhdf.object.message.FilterPipelineMessage.FilterInfo;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.codec.Decoder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.ServiceConfigurationError;

/**
 * Decodes with a filter that the user has registered with jhdf. Using jhdf's registry starts its logging and searches
 * the class path, so this class is loaded only for a filter that is not built in.
 */
final class RegisteredFilter implements Decoder {
    private final String label;
    private final FilterPipeline pipeline;

    private RegisteredFilter(String label, FilterPipeline pipeline) {
        this.label = label;
        this.pipeline = pipeline;
    }

    /**
     * Looks a filter up. No answer is cached, so the user may register it after a failed read and try again.
     *
     * @param name what messages call the filter
     * @throws UnsupportedFeatureException if it is not registered
     */
    static Codec find(int id, String name, int[] clientValues) {
        String label = "the HDF5 filter " + name;
        try {
            return new RegisteredFilter(
                    label, FilterManager.getPipeline(List.of(new FilterInfo(id, name, false, clientValues))));
        } catch (HdfFilterException e) {
            throw new UnsupportedFeatureException(
                    label + " is not supported; rewrite the dataset with h5repack -f GZIP=4,"
                            + " or register a decoder with jhdf's FilterManager",
                    e);
        } catch (LinkageError | ServiceConfigurationError e) {
            throw new UnsupportedFeatureException(
                    label + " is not built in, and the filters registered with jhdf could not be loaded: " + e, e);
        }
    }

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        byte[] stored = new byte[encoded.remaining()];
        encoded.get(stored);
        byte[] decoded;
        try {
            decoded = pipeline.decode(stored);
        } catch (LinkageError | OutOfMemoryError e) {
            // The chunk may be intact: the filter lacks a library, or the memory that it asked for.
            throw new UnsupportedFeatureException(label + ", registered with jhdf, could not run: " + e, e);
        } catch (RuntimeException e) {
            throw new DamagedDataException(label + ", registered with jhdf, failed: " + e, e);
        }
        if (decoded == null || decoded.length > raw.remaining()) {
            throw new DamagedDataException(
                    label + ", registered with jhdf, returned " + (decoded == null ? "null" : decoded.length + " bytes")
                            + "; expected " + raw.remaining() + " bytes");
        }
        raw.put(decoded);
    }
}
