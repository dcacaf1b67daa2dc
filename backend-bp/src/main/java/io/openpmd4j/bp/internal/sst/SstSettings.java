package io.openpmd4j.bp.internal.sst;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.settings.BackendSettings;
import io.openpmd4j.internal.settings.OptionValue;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.Options;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** The section {@code adios2.sst} of the options, and the parameters of ADIOS2's engine that stand for its keys. */
public final class SstSettings {
    public static final String REQUIRED = "adios2.sst.required";

    /** The keys that take a word, without {@code adios2}. */
    public static final Map<String, List<String>> CHOICES = Map.of(
            "sst.required",
            BackendSettings.SWITCH,
            "sst.statistics",
            BackendSettings.SWITCH,
            "sst.latest",
            BackendSettings.SWITCH,
            "sst.queue_full",
            List.of("block", "discard"),
            "sst.distribution",
            List.of("all", "round_robin", "on_demand"),
            "sst.access",
            List.of("owner", "group", "all"));

    /** The keys that take a number or a text. */
    public static final Set<String> OPEN = Set.of(
            "sst.readers",
            "sst.queue_steps",
            "sst.queue_bytes",
            "sst.timeout",
            "sst.open_timeout",
            "sst.port",
            "sst.address",
            "sst.hosts");

    private static final String SECTION = "adios2.sst.";
    private static final int USUAL_TIMEOUT_SECONDS = 600;

    private final Options options;

    /** Which readers get a step. */
    public enum Distribution {
        ALL(0),
        ROUND_ROBIN(1),
        ON_DEMAND(2);

        /** Its number on the wire. */
        public final int code;

        Distribution(int code) {
            this.code = code;
        }
    }

    public SstSettings(Options options) {
        this.options = options;
    }

    /** Checks the value of one of {@link #OPEN}, named with its whole section. */
    public static void check(String key, String value) {
        switch (key.substring(SECTION.length())) {
            case "address", "hosts" -> {
                if (value.isBlank()) {
                    throw new MisuseException("it must not be empty").at("'" + key + "'");
                }
            }
            case "port" -> requireNumber(key, value, "", 0, 65_535);
            case "queue_bytes" -> requireNumber(key, value, " of bytes", 1, Long.MAX_VALUE);
            case "timeout" -> requireNumber(key, value, " of seconds", 1, Integer.MAX_VALUE);
            case "open_timeout" -> requireNumber(key, value, " of seconds", 0, Integer.MAX_VALUE);
            default -> requireNumber(key, value, "", 0, Integer.MAX_VALUE);
        }
    }

    private static void requireNumber(String key, String value, String unit, long lowest, long highest) {
        long number = NodePaths.parseIndex(value.strip()).orElse(-1);
        if (number < lowest || number > highest) {
            throw new MisuseException("it must be a whole number" + unit + " from " + lowest
                            + (highest < Integer.MAX_VALUE ? " to " + highest : " up") + ", not '" + value + "'")
                    .at("'" + key + "'");
        }
    }

    /** Takes one of ADIOS2's engine parameters, named in lower case. */
    public static void readParameter(
            String name, OptionValue value, List<String> ignored, BiConsumer<String, String> set) {
        switch (name) {
            case "queuelimit" -> set.accept(SECTION + "queue_steps", count(value));
            case "rendezvousreadercount" -> set.accept(SECTION + "readers", count(value));
            case "opentimeoutsecs" -> set.accept(SECTION + "open_timeout", count(value));
            case "queuefullpolicy" -> set.accept(SECTION + "queue_full", value.oneOf("block", "discard"));
            case "statslevel" ->
                set.accept(SECTION + "statistics", String.valueOf(!value.word().equals("0")));
            case "networkinterface" -> set.accept(SECTION + "address", value.text());
            case "alwaysprovidelatesttimestep" ->
                set.accept(
                        SECTION + "latest",
                        String.valueOf(List.of("true", "yes", "on", "1")
                                .contains(value.oneOf("true", "yes", "on", "1", "false", "no", "off", "0"))));
            case "stepdistributionmode" -> {
                String mode = value.oneOf("alltoall", "roundrobin", "ondemand");
                set.accept(
                        SECTION + "distribution",
                        mode.equals("alltoall") ? "all" : mode.equals("ondemand") ? "on_demand" : "round_robin");
            }
            case "datatransport" -> {
                if (!List.of("wan", "evpath").contains(value.word())) {
                    ignored.add(value.key() + " (TCP is used instead of " + value.word() + ")");
                }
            }
            default -> ignored.add(value.key());
        }
    }

    private static String count(OptionValue value) {
        return Long.toString(value.number(0, Integer.MAX_VALUE));
    }

    /** The readers that the first step waits for. */
    public long readers() {
        return number("readers", 1);
    }

    public long queueSteps() {
        long steps = number("queue_steps", 2);
        return steps == 0 ? Long.MAX_VALUE : steps;
    }

    public long queueBytes() {
        return number("queue_bytes", MemoryBudget.capacity() / 2);
    }

    public boolean discards() {
        return word("queue_full", "block").equals("discard");
    }

    public Distribution distribution() {
        return Distribution.valueOf(word("distribution", "all").toUpperCase(Locale.ROOT));
    }

    /** The longest wait for a peer that is silent, or for the first readers. */
    public Duration timeout() {
        return Duration.ofSeconds(number("timeout", USUAL_TIMEOUT_SECONDS));
    }

    public Optional<Duration> openTimeout() {
        long seconds = number("open_timeout", -1);
        return seconds < 0 ? Optional.empty() : Optional.of(Duration.ofSeconds(seconds));
    }

    public String address() {
        return word("address", "127.0.0.1");
    }

    public int port() {
        return (int) number("port", 0);
    }

    /** Those of the contact file. */
    public String permissions() {
        return switch (word("access", "owner")) {
            case "group" -> "rw-r-----";
            case "all" -> "rw-r--r--";
            default -> "rw-------";
        };
    }

    /** The hosts that a reader may connect to; any if there are none. */
    public List<String> hosts() {
        return Arrays.stream(word("hosts", "").split("[, ]+"))
                .filter(host -> !host.isEmpty())
                .toList();
    }

    public boolean statistics() {
        return word("statistics", "false").equals("true");
    }

    public boolean latest() {
        return word("latest", "false").equals("true");
    }

    private String word(String key, String usual) {
        return options.setting(SECTION + key).orElse(usual).strip();
    }

    private long number(String key, long usual) {
        return Long.parseLong(word(key, Long.toString(usual)));
    }
}
