package io.openpmd4j.internal.remote;

import java.net.URI;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the files of a directory among the links of the page that a web server makes for it. */
final class IndexPage {
    private static final Pattern LINK = Pattern.compile("(?i)\\shref\\s*=\\s*(?:\"([^\"]*)\"|'([^']*)'|([^\\s>]+))");
    private static final Pattern TITLE = Pattern.compile("(?i)<title>\\s*(Index of|Directory listing)");

    private IndexPage() {}

    /** Returns null for a page of another kind, which must not pass for an empty directory. */
    static @Nullable List<String> names(String page, URI url) {
        String directory = url.getPath().endsWith("/") ? url.getPath() : url.getPath() + "/";
        Set<String> names = new LinkedHashSet<>();
        for (Matcher link = LINK.matcher(page); link.find(); ) {
            String text = link.group(link.start(1) >= 0 ? 1 : link.start(2) >= 0 ? 2 : 3);
            URI target = text.startsWith("?") ? null : HttpSource.resolve(url, unescape(text));
            if (target != null
                    && HttpSource.isSameServer(url, target)
                    && target.getPath().startsWith(directory)) {
                String name = target.getPath().substring(directory.length()).replaceFirst("/$", "");
                if (!name.contains("/") && !List.of("", ".", "..").contains(name)) {
                    names.add(name);
                }
            }
        }
        return names.isEmpty() && !TITLE.matcher(page).find() ? null : List.copyOf(names);
    }

    private static String unescape(String link) {
        return link.replace("&#39;", "'")
                .replace("&#43;", "+")
                .replace("&amp;", "&")
                .replace("[", "%5B")
                .replace("]", "%5D");
    }
}
