package io.openpmd4j.spark.internal.read;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.spark.internal.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The series that Spark's options name: one, a list, or those that match globs.
 *
 * @param named whether the rows get a column that names their series. It does not depend on how many match
 */
record SeriesList(List<String> paths, boolean named) {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
    private static final Pattern PLACEHOLDER = Pattern.compile("%[0-9]*T");
    private static final Pattern DIGITS = Pattern.compile("[0-9]+");

    static SeriesList of(CaseInsensitiveStringMap options) {
        List<String> given = new ArrayList<>();
        if (options.containsKey("paths")) {
            try {
                given.addAll(List.of(new ObjectMapper().readValue(options.get("paths"), String[].class)));
            } catch (JsonProcessingException e) {
                throw new MisuseException("the option paths is a JSON list; pass the series to load instead", e);
            }
        }
        if (given.isEmpty() || options.containsKey("path")) {
            given.add(Settings.path(options));
        }
        boolean named = given.size() > 1;
        Set<String> paths = new LinkedHashSet<>();
        for (String each : given) {
            String path = Settings.resolve(each);
            boolean glob = isGlob(path);
            named |= glob;
            paths.addAll(glob ? matching(Path.of(path)) : List.of(path));
        }
        return new SeriesList(List.copyOf(paths), named);
    }

    /** A name such as {@code run[1]} stands for itself if it exists. */
    private static boolean isGlob(String path) {
        if (!Settings.isLocal(path)) {
            return false;
        }
        Path deepest = Path.of(path);
        while (deepest != null
                && !WILDCARD.matcher(String.valueOf(deepest.getFileName())).find()) {
            deepest = deepest.getParent();
        }
        return deepest != null && !Files.exists(deepest);
    }

    private static List<String> matching(Path glob) {
        List<Path> found = List.of(glob.getRoot());
        for (Path segment : glob) {
            found = found.stream()
                    .flatMap(folder -> childrenOf(folder, segment.toString()).stream())
                    .toList();
        }
        if (found.isEmpty()) {
            throw new MisuseException("no series matches").at(glob.toString());
        }
        return found.stream().map(Path::toString).toList();
    }

    private static List<Path> childrenOf(Path folder, String glob) {
        Optional<String> placeholder =
                PLACEHOLDER.matcher(glob).results().map(MatchResult::group).findFirst();
        if (placeholder.isEmpty() && Files.exists(folder.resolve(glob))) {
            return List.of(folder.resolve(glob));
        }
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(folder)) {
            PathMatcher matcher = folder.getFileSystem().getPathMatcher("glob:" + glob);
            return children.map(child -> child.getFileName().toString())
                    .filter(name -> !name.startsWith("."))
                    .flatMap(name -> placeholder
                            .map(text -> patternsOf(name, text))
                            .orElseGet(() -> Stream.of(name))
                            .filter(each -> matcher.matches(Path.of(each)))
                            .limit(1))
                    .distinct()
                    .sorted()
                    .map(folder::resolve)
                    .toList();
        } catch (PatternSyntaxException e) {
            throw new MisuseException("nothing has this name, and it is no glob: " + e.getDescription(), e)
                    .at(folder.resolve(glob).toString());
        } catch (IOException e) {
            throw new StorageException("cannot list it: " + e, e).at(folder.toString());
        }
    }

    /** Returns a file's name with the placeholder for each of its numbers in turn, the last first. */
    private static Stream<String> patternsOf(String name, String placeholder) {
        return DIGITS.matcher(name)
                .results()
                .sorted(Comparator.<MatchResult>comparingInt(MatchResult::start).reversed())
                .map(digits -> name.substring(0, digits.start()) + placeholder + name.substring(digits.end()));
    }
}
