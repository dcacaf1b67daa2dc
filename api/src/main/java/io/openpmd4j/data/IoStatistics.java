package io.openpmd4j.data;

import java.time.Duration;

/**
 * What a series has cost so far.
 *
 * @param bytesWritten the bytes handed to the file system
 * @param bytesRead the bytes taken from it
 * @param flushes the times that queued work was handed to the backend
 * @param syncs the syncs of files and directories
 * @param ioTime the time spent in flushes and loads, summed over the threads that called them
 * @param peakBufferBytes the most that the write buffer has held
 */
public record IoStatistics(
        long bytesWritten, long bytesRead, long flushes, long syncs, Duration ioTime, long peakBufferBytes) {}
