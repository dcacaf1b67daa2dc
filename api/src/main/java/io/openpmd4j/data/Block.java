package io.openpmd4j.data;

/**
 * A region of a dataset that is stored in one piece: a chunk, or what one writer stored at one time. Its
 * extremes are what the writer states; {@code Dataset.hasCertainExtremes} says whether they can be relied on.
 *
 * @param box the region
 * @param writer the rank that wrote it, or 0 where the file does not say
 * @param minimum no value in the region, NaN aside, is smaller; negative infinity where the file does not say
 * @param maximum no value in the region, NaN aside, is larger; infinity where the file does not say
 */
public record Block(Box box, int writer, double minimum, double maximum) {
    /** Makes a block of which only the region is known. */
    public Block(Box box) {
        this(box, 0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }
}
