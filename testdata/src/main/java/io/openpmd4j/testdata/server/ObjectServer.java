package io.openpmd4j.testdata.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import io.openpmd4j.options.StorageOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One bucket in memory, with as much of S3 as this library asks for. It checks no signature; MinIO does in the peer tests. */
public final class ObjectServer extends TestServer {
    public static final String BUCKET = "bucket";
    public static final String KEY = "testkey";
    public static final String SECRET = "testsecret";

    /** The flags of a JVM that has the dummy credentials, and looks nowhere else. */
    public static final List<String> JVM_FLAGS =
            List.of("-Daws.accessKeyId=" + KEY, "-Daws.secretAccessKey=" + SECRET, "-Daws.disableEc2Metadata=true");

    private static final String TOKEN = "x-amz-meta-openpmd4j-upload";
    private static final int PAGE = 20;

    private final NavigableMap<String, Stored> objects = new TreeMap<>();
    private final Map<String, Upload> uploads = new HashMap<>();
    private long serial;

    private record Stored(byte[] bytes, String tag, String token) {}

    private record Upload(String key, String token, NavigableMap<Integer, byte[]> parts) {}

    /** A status, and a body of XML. */
    private record Answer(int status, String body) {}

    public ObjectServer() {
        super(null);
        confineTo(url());
        start();
    }

    /** Gives this JVM the dummy credentials, and an endpoint for any client whose options lack one. */
    static void confineTo(String endpoint) {
        System.setProperty("aws.endpointUrlS3", endpoint);
        JVM_FLAGS.forEach(flag ->
                System.setProperty(flag.substring(2, flag.indexOf('=')), flag.substring(flag.indexOf('=') + 1)));
    }

    public StorageOptions options() {
        return StorageOptions.defaults().withS3Endpoint(url()).withS3Region("us-east-1");
    }

    /** Returns the same as text for {@code Options.parse}. */
    public String optionText() {
        return "{\"storage\": {\"s3_endpoint\": \"" + url() + "\", \"s3_region\": \"us-east-1\"}}";
    }

    public synchronized List<String> keys() {
        return List.copyOf(objects.keySet());
    }

    public synchronized int unfinishedUploads() {
        return uploads.size();
    }

    public synchronized void put(String key, byte[] bytes) {
        objects.put(key, new Stored(bytes, "\"" + serial++ + "\"", ""));
    }

    /** Returns what brings the bucket back to its present state. */
    public synchronized Runnable snapshot() {
        Map<String, Stored> before = new HashMap<>(objects);
        return () -> {
            synchronized (this) {
                objects.clear();
                objects.putAll(before);
                uploads.clear();
            }
        };
    }

    @Override
    public void serve(HttpExchange exchange) throws IOException {
        Answer answer = carryOut(exchange);
        if (answer != null) {
            send(
                    exchange,
                    answer.status,
                    exchange.getRequestMethod().equals("HEAD") ? new byte[0] : answer.body.getBytes(UTF_8));
        }
    }

    /** Does what a request says, and then answers that it has failed. */
    public boolean loseAnswer(HttpExchange exchange) throws IOException {
        if (!exchange.getRequestMethod().equals("GET")
                && !exchange.getRequestMethod().equals("HEAD")) {
            carryOut(exchange);
        }
        return answer(exchange, 500);
    }

    /** Returns null if it has answered. */
    private @Nullable Answer carryOut(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readAllBytes();
        String path = exchange.getRequestURI().getPath();
        if (!(path + "/").startsWith("/" + BUCKET + "/")) {
            return error(404, "NoSuchBucket");
        }
        String key = path.substring(Math.min(path.length(), BUCKET.length() + 2));
        Map<String, String> query = new HashMap<>();
        for (String pair :
                Objects.toString(exchange.getRequestURI().getRawQuery(), "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            query.put(parts[0], parts.length > 1 ? URLDecoder.decode(parts[1], UTF_8) : "");
        }
        String method = exchange.getRequestMethod();
        if (key.isEmpty() || !(method.equals("GET") || method.equals("HEAD"))) {
            return key.isEmpty() ? onBucket(query, new String(body, UTF_8)) : change(exchange, key, query, body);
        }
        Stored stored = find(key);
        if (stored == null) {
            return error(404, "NoSuchKey");
        }
        exchange.getResponseHeaders().set("ETag", stored.tag);
        exchange.getResponseHeaders().set(TOKEN, stored.token);
        if (method.equals("HEAD")) {
            exchange.getResponseHeaders().set("Content-Length", Integer.toString(stored.bytes.length));
            return new Answer(200, "");
        }
        sendRange(
                exchange,
                stored.bytes.length,
                (position, length) -> Arrays.copyOfRange(stored.bytes, (int) position, (int) position + length));
        return null;
    }

    private synchronized @Nullable Stored find(String key) {
        return objects.get(key);
    }

    private synchronized Answer onBucket(Map<String, String> query, String body) {
        String prefix = query.getOrDefault("prefix", "");
        StringBuilder xml = new StringBuilder();
        if (query.containsKey("delete")) {
            Pattern.compile("<Key>(.*?)</Key>").matcher(body).results().forEach(key -> objects.remove(key.group(1)));
        } else if (query.containsKey("uploads")) {
            uploads.forEach((id, upload) -> xml.append(
                    upload.key.equals(prefix) ? tag("Upload", tag("Key", prefix) + tag("UploadId", id)) : ""));
        } else {
            TreeSet<String> names = new TreeSet<>();
            for (String key :
                    objects.subMap(prefix, prefix + Character.MAX_VALUE).keySet()) {
                int slash = query.containsKey("delimiter") ? key.indexOf('/', prefix.length()) : -1;
                names.add(slash < 0 ? key : key.substring(0, slash + 1));
            }
            List<String> page = names.tailSet(query.getOrDefault("continuation-token", ""), false).stream()
                    .limit(Integer.parseInt(query.getOrDefault("max-keys", Integer.toString(PAGE))))
                    .toList();
            page.forEach(name -> xml.append(
                    name.endsWith("/")
                            ? tag("CommonPrefixes", tag("Prefix", name))
                            : tag(
                                    "Contents",
                                    tag("Key", name)
                                            + tag("Size", "" + requireNonNull(objects.get(name)).bytes.length))));
            if (!page.isEmpty() && !page.get(page.size() - 1).equals(names.last())) {
                xml.append(tag("IsTruncated", "true")).append(tag("NextContinuationToken", page.get(page.size() - 1)));
            }
        }
        return new Answer(200, tag("Result", xml.toString()));
    }

    private synchronized Answer change(HttpExchange exchange, String key, Map<String, String> query, byte[] body) {
        String id = query.get("uploadId");
        String token = Objects.toString(exchange.getRequestHeaders().getFirst(TOKEN), "");
        if (exchange.getRequestMethod().equals("DELETE")) {
            if (id != null) {
                uploads.remove(id);
            } else {
                objects.remove(key);
            }
            return new Answer(204, "");
        } else if (query.containsKey("uploads")) {
            uploads.put(Long.toString(serial), new Upload(key, token, new TreeMap<>()));
            return new Answer(200, tag("Result", tag("UploadId", Long.toString(serial++))));
        } else if (id == null) {
            return store(exchange, key, contentOf(exchange, body), token);
        }
        Upload upload = uploads.get(id);
        if (upload == null) {
            return error(404, "NoSuchUpload");
        } else if (query.containsKey("partNumber")) {
            upload.parts.put(Integer.valueOf(query.get("partNumber")), contentOf(exchange, body));
            exchange.getResponseHeaders().set("ETag", "\"part\"");
            return new Answer(200, tag("Result", tag("ETag", "part")));
        }
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        upload.parts.values().forEach(whole::writeBytes);
        Answer answer = store(exchange, key, whole.toByteArray(), upload.token);
        if (answer.status == 200) {
            uploads.remove(id);
        }
        return answer;
    }

    /** Returns the body, or what a copy names in its place. */
    private byte[] contentOf(HttpExchange exchange, byte[] body) {
        String source = exchange.getRequestHeaders().getFirst("x-amz-copy-source");
        if (source == null) {
            return body;
        }
        String key = URLDecoder.decode(source, UTF_8).replaceFirst("/?" + BUCKET + "/", "");
        byte[] bytes = requireNonNull(objects.get(key)).bytes;
        String range = exchange.getRequestHeaders().getFirst("x-amz-copy-source-range");
        if (range == null) {
            return bytes;
        }
        String[] ends = range.split("[=-]", -1);
        return Arrays.copyOfRange(bytes, Integer.parseInt(ends[1]), Integer.parseInt(ends[2]) + 1);
    }

    private Answer store(HttpExchange exchange, String key, byte[] bytes, String token) {
        Stored old = objects.get(key);
        String expected = exchange.getRequestHeaders().getFirst("If-Match");
        if (expected != null && old == null) {
            return error(404, "NoSuchKey");
        }
        if (old != null
                && (exchange.getRequestHeaders().containsKey("If-None-Match")
                        || (expected != null && !expected.equals(old.tag)))) {
            return error(412, "PreconditionFailed");
        }
        String tag = "\"" + serial++ + "\"";
        objects.put(key, new Stored(bytes, tag, token));
        exchange.getResponseHeaders().set("ETag", tag);
        return new Answer(200, tag("Result", tag("ETag", tag)));
    }

    private static Answer error(int status, String code) {
        return new Answer(status, tag("Error", tag("Code", code)));
    }

    private static String tag(String name, String content) {
        return "<" + name + ">" + content + "</" + name + ">";
    }
}
