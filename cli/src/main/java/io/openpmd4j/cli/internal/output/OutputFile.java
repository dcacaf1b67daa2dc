package io.openpmd4j.cli.internal.output;

import io.openpmd4j.error.MisuseException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A table or a picture on disk. It takes the place of an older one only when it is complete. */
public final class OutputFile {
    private static final Pattern INDEX = Pattern.compile("%(\\d{0,3})T");

    public final String suffix;
    public final Path path;

    /** Takes only these suffixes, so that a slip cannot replace a series. */
    public OutputFile(Path path, String... suffixes) {
        this.path = path;
        String name = String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
        suffix = name.substring(Math.max(0, name.lastIndexOf('.')));
        if (!List.of(suffixes).contains(suffix)) {
            throw new MisuseException("the output " + path + " must end in " + String.join(" or ", suffixes));
        }
        Path directory = path.getParent();
        if (directory != null && !Files.isDirectory(directory)) {
            throw new MisuseException("cannot write " + path + ": there is no directory " + directory);
        }
    }

    public boolean isPattern() {
        return isPattern(path);
    }

    /** Returns whether a name has {@code %T} or {@code %06T} for an iteration's index. */
    public static boolean isPattern(Path path) {
        return INDEX.matcher(String.valueOf(path.getFileName())).find();
    }

    /** Refuses a pattern, for what runs through the iterations. */
    public void requireSingle() {
        if (isPattern()) {
            throw new MisuseException("a history or tracks make one file; drop %T from " + path);
        }
    }

    /** Returns the file of one iteration. */
    public OutputFile of(long index) {
        String digits = Long.toUnsignedString(index);
        String name = INDEX.matcher(String.valueOf(path.getFileName()))
                .replaceAll(found ->
                        "0".repeat(Math.max(0, Integer.parseInt("0" + found.group(1)) - digits.length())) + digits);
        return new OutputFile(path.resolveSibling(name), suffix);
    }

    /** Stores the bytes that {@code body} gives to its argument. */
    public void write(Consumer<Consumer<ByteBuffer>> body) {
        create(staged -> {
            try (WritableByteChannel channel =
                    Files.newByteChannel(staged, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                body.accept(bytes -> writeAll(bytes, channel));
            } catch (IOException e) {
                throw failed(e);
            }
        });
    }

    /** Keeps the file that {@code body} makes at the path that it is given. */
    public void create(Consumer<Path> body) {
        Path staged = path.resolveSibling(
                "." + path.getFileName() + "." + ProcessHandle.current().pid() + ".partial");
        try {
            try {
                body.accept(staged);
                Files.move(staged, path, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(staged);
            }
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private void writeAll(ByteBuffer bytes, WritableByteChannel channel) {
        try {
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private UncheckedIOException failed(IOException cause) {
        return new UncheckedIOException("cannot write " + path + ": " + cause, cause);
    }
}
