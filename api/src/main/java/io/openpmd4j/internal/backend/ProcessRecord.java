package io.openpmd4j.internal.backend;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.openpmd4j.data.IoStatistics;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.options.Rank;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The record of I/O and memory that a process leaves for {@code openpmd report}: one JSON object, summed over its series
 * and replaced whenever one of them closes. The page on memory lists the fields.
 */
public final class ProcessRecord {
    private static final int FORMAT_VERSION = 1;
    private static final Map<Path, ProcessRecord> BY_DIRECTORY = new ConcurrentHashMap<>();

    private final Path directory;
    private IoStatistics total = new IoStatistics(0, 0, 0, 0, Duration.ZERO, 0);
    private long peakDirectBytes;
    private Rank rank = Rank.of(0, 1);

    private ProcessRecord(Path directory) {
        this.directory = directory;
    }

    /** Creates the directory now, so that a path that cannot be written fails before the run and not after it. */
    public static ProcessRecord in(Path directory) {
        Storages.toWrite(directory).createDirectories(directory);
        return BY_DIRECTORY.computeIfAbsent(directory.toAbsolutePath().normalize(), ProcessRecord::new);
    }

    /** The JVM keeps no peak of its direct memory, so it is sampled. */
    public synchronized void sample() {
        for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
            if (pool.getName().equals("direct")) {
                peakDirectBytes = Math.max(peakDirectBytes, pool.getMemoryUsed());
            }
        }
    }

    /** A process is the rank that any of its series says, so the record takes that name and loses its earlier one. */
    public synchronized void add(IoStatistics closed, Rank ofSeries) {
        WritableStorage storage = Storages.toWrite(directory);
        if (rank.count() == 1 && ofSeries.count() > 1) {
            storage.delete(file());
        }
        rank = ofSeries.count() > 1 ? ofSeries : rank;
        total = new IoStatistics(
                total.bytesWritten() + closed.bytesWritten(),
                total.bytesRead() + closed.bytesRead(),
                total.flushes() + closed.flushes(),
                total.syncs() + closed.syncs(),
                total.ioTime().plus(closed.ioTime()),
                Math.max(total.peakBufferBytes(), closed.peakBufferBytes()));
        sample();
        Path target = file();
        Path staged = Staging.beside(target);
        storage.delete(staged);
        try (WritableFile file = storage.create(staged)) {
            file.write(ByteBuffer.wrap(toJson()), 0);
        }
        storage.rename(staged, target);
    }

    private Path file() {
        String name = rank.count() > 1
                ? "rank-" + rank.number()
                : "process-" + ProcessHandle.current().pid();
        return directory.resolve(name + ".json");
    }

    private byte[] toJson() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = new JsonFactory().createGenerator(bytes)) {
            json.writeStartObject();
            json.writeNumberField("openpmd4j_statistics", FORMAT_VERSION);
            if (rank.count() > 1) {
                json.writeNumberField("rank", rank.number());
                json.writeNumberField("ranks", rank.count());
            }
            json.writeNumberField("bytes_written", total.bytesWritten());
            json.writeNumberField("bytes_read", total.bytesRead());
            json.writeNumberField("flushes", total.flushes());
            json.writeNumberField("syncs", total.syncs());
            json.writeNumberField("io_seconds", (double) total.ioTime().toNanos() / 1e9);
            json.writeNumberField("peak_buffer_bytes", total.peakBufferBytes());
            json.writeNumberField("peak_heap_bytes", peakHeapBytes());
            json.writeNumberField("peak_direct_bytes", peakDirectBytes);
            // Last, so that it counts what writing this record has loaded.
            OptionalLong resident = peakResidentBytes();
            if (resident.isPresent()) {
                json.writeNumberField("peak_resident_bytes", resident.getAsLong());
            }
            json.writeEndObject();
            json.writeRaw('\n');
        } catch (IOException e) {
            throw new StorageException("cannot write the statistics record: " + e.getMessage(), e);
        }
        return bytes.toByteArray();
    }

    /** The pools need not peak at once, so this is an upper bound. */
    private static long peakHeapBytes() {
        long bytes = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() == MemoryType.HEAP) {
                bytes += pool.getPeakUsage().getUsed();
            }
        }
        return bytes;
    }

    private static OptionalLong peakResidentBytes() throws IOException {
        Path status = Path.of("/proc/self/status");
        if (Files.isReadable(status)) {
            for (String line : Files.readAllLines(status, StandardCharsets.ISO_8859_1)) {
                if (line.startsWith("VmHWM:")) {
                    String kibibytes = line.substring("VmHWM:".length(), line.lastIndexOf("kB"));
                    return OptionalLong.of(1024 * Long.parseLong(kibibytes.strip()));
                }
            }
        }
        return OptionalLong.empty();
    }
}
