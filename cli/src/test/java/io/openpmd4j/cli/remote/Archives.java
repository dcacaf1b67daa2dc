package io.openpmd4j.cli.remote;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Packs files. The name chooses the kind: stored.zip, any other ZIP, tar or tar.gz. */
final class Archives {
    private Archives() {}

    static Map<String, byte[]> filesOf(Path directory, String prefix) throws IOException {
        Map<String, byte[]> files = new LinkedHashMap<>();
        try (Stream<Path> all = Files.walk(directory)) {
            for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
                files.put(prefix + directory.relativize(file), Files.readAllBytes(file));
            }
        }
        return files;
    }

    static Path pack(Path directory, Path archive) throws IOException {
        return pack(filesOf(directory, ""), archive);
    }

    static Path pack(Map<String, byte[]> files, Path archive) throws IOException {
        return pack(files, archive, StandardCharsets.UTF_8);
    }

    static Path pack(Map<String, byte[]> files, Path archive, Charset names) throws IOException {
        String name = archive.getFileName().toString();
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(archive))) {
            if (name.contains(".tar")) {
                tar(files, name.endsWith(".gz") ? new GZIPOutputStream(out) : out, names);
            } else {
                zip(files, out, name.startsWith("stored"), names);
            }
        }
        return archive;
    }

    private static void zip(Map<String, byte[]> files, OutputStream out, boolean stored, Charset names)
            throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(out, names)) {
            zip.setLevel(1);
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                ZipEntry entry = new ZipEntry(file.getKey());
                if (stored) {
                    CRC32 checksum = new CRC32();
                    checksum.update(file.getValue());
                    entry.setMethod(ZipEntry.STORED);
                    entry.setSize(file.getValue().length);
                    entry.setCrc(checksum.getValue());
                }
                zip.putNextEntry(entry);
                zip.write(file.getValue());
            }
        }
    }

    private static void tar(Map<String, byte[]> files, OutputStream out, Charset names) throws IOException {
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(out, names.name())) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                TarArchiveEntry entry = new TarArchiveEntry(file.getKey(), true);
                entry.setSize(file.getValue().length);
                tar.putArchiveEntry(entry);
                tar.write(file.getValue());
                tar.closeArchiveEntry();
            }
        }
    }
}
