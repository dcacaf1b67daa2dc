package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.analysis.Bins;
import io.openpmd4j.analysis.Histogram;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Summary;
import io.openpmd4j.data.Box;
import io.openpmd4j.viewer.internal.http.Reply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A weighted histogram of one or two quantities, with the one that runs across as the fastest, or a current profile.
 * A large species first gets a coarse one from a sample. With a selection, a second array has all particles, to draw
 * behind it.
 */
final class ParticlePicture {
    /** The particles that are read before the page can cancel. A species of more gets a coarse picture first. */
    private static final int PIECE = 1 << 21;

    private static final int SAMPLED_RUNS = 256;
    private static final int RUN = 2048;
    private static final long SAMPLING_NANOS = 120_000_000;
    private static final int COARSE_BINS = 64;
    static final int MAX_BINS = 1024;

    private final Particles all;
    private final UnaryOperator<Particles> filter;
    private final boolean selecting;
    private final long count;
    private final List<String> quantities;
    private final JsonNode request;

    private ParticlePicture(Particles all, UnaryOperator<Particles> filter, List<String> quantities, JsonNode request) {
        this.all = all;
        this.filter = filter;
        this.quantities = quantities;
        this.request = request;
        selecting = request.hasNonNull("selection");
        count = all.count();
    }

    static void answer(ParticleSpecies species, UnaryOperator<Particles> filter, JsonNode request, Reply reply) {
        Particles all = Particles.of(species);
        List<String> named = Requests.texts(request.path("quantities"));
        List<String> quantities = named.isEmpty() || named.size() > 2 ? usualQuantities(all) : named;
        if (all.count() == 0) {
            reply.finishWithNote("In this iteration, " + species.name() + " has no particles.");
        } else if (quantities.isEmpty() || !all.quantities().containsAll(quantities)) {
            reply.finish(offering(all)
                    .put("note", "In this iteration, " + species.name() + " does not have " + quantities + "."));
        } else if (request.path("measure").asText().equals("slices")) {
            SlicePicture.answer(filter.apply(all), quantities.get(0), request, offering(all), reply);
        } else {
            ParticlePicture picture = new ParticlePicture(all, filter, quantities, request);
            if (picture.count > PIECE) {
                picture.sendCoarse(reply);
            }
            picture.sendExact(reply);
        }
    }

    /** Prefers a position that varies, and its momentum. A bunch that is recorded at one z is spread in time. */
    private static List<String> usualQuantities(Particles all) {
        List<String> known = all.quantities();
        Particles some = all.within(Box.of(0, Math.min(RUN, all.count())));
        for (String position : List.of("z", "t", "x", "y")) {
            String axis = position.equals("t") ? "z" : position;
            for (String momentum : List.of("u" + axis, "p" + axis)) {
                if (known.containsAll(List.of(position, momentum))
                        && some.statistics(position).spread() > 0) {
                    return List.of(position, momentum);
                }
            }
        }
        return known.stream().limit(2).toList();
    }

    private static ObjectNode offering(Particles all) {
        ObjectNode header =
                Reply.header().put("hasIds", all.species().findRecord("id").isPresent());
        ArrayNode offered = header.putArray("offered");
        all.quantities().forEach(offered::add);
        return header;
    }

    /** Takes as many runs as a short time allows, in an order in which any first few are spread over the species. */
    private void sendCoarse(Reply reply) {
        List<Box> runs = new ArrayList<>();
        Ranges ranges = new Ranges();
        long start = System.nanoTime();
        for (int run : spreadOut(SAMPLED_RUNS)) {
            runs.add(Box.of(count / SAMPLED_RUNS * run, RUN));
            ranges.add(runs.get(runs.size() - 1));
            if (runs.size() >= 4 && System.nanoTime() - start > SAMPLING_NANOS) {
                break;
            }
        }
        Sums sums = new Sums(ranges.bins(Math.min(COARSE_BINS, wantedBins())));
        runs.forEach(sums::add);
        double share = (double) runs.size() * RUN / count;
        reply.send(sums.header().put("sampled", share), sums.arrays(1 / share));
    }

    private void sendExact(Reply reply) {
        List<Box> pieces = new ArrayList<>();
        Box.whole(count).split(PIECE).forEach(pieces::add);
        Ranges ranges = new Ranges();
        double before = ranges.areGiven() ? 0 : 0.4;
        for (int i = 0; i < pieces.size(); i++) {
            reply.progress(before * i / pieces.size());
            ranges.add(pieces.get(i));
        }
        Sums sums = new Sums(ranges.bins(wantedBins()));
        for (int i = 0; i < pieces.size(); i++) {
            reply.progress(before + (1 - before) * i / pieces.size());
            sums.add(pieces.get(i));
        }
        reply.finish(sums.header(), sums.arrays(1));
    }

    /** Unless the request says, a bin of a phase space gets about three particles. */
    private int wantedBins() {
        long usual = Math.max(48, Math.min(320, 16 * Math.round(Math.sqrt((double) count) / 26)));
        return (int) Requests.within(request.path("bins"), usual, 1, MAX_BINS);
    }

    private static List<Integer> spreadOut(int runs) {
        return IntStream.range(0, runs)
                .boxed()
                .sorted(Comparator.comparing(Integer::reverse, Integer::compareUnsigned))
                .toList();
    }

    /** The range of each quantity: the request's {@code window}, or else that of the particles seen. */
    private final class Ranges {
        private final double[] lows = {Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY};
        private final double[] highs = {Double.NEGATIVE_INFINITY, Double.NEGATIVE_INFINITY};

        boolean areGiven() {
            return quantities.stream().allMatch(request.path("window")::has);
        }

        void add(Box particles) {
            for (int side = 0; side < quantities.size(); side++) {
                JsonNode given = request.path("window").path(quantities.get(side));
                if (given.isMissingNode()) {
                    Summary values = all.within(particles).statistics(quantities.get(side));
                    lows[side] = values.minimum() < lows[side] ? values.minimum() : lows[side];
                    highs[side] = values.maximum() > highs[side] ? values.maximum() : highs[side];
                } else {
                    lows[side] = given.path(0).asDouble();
                    highs[side] = given.path(1).asDouble();
                }
            }
        }

        List<Bins> bins(int each) {
            return IntStream.range(0, quantities.size())
                    .mapToObj(side -> Bins.of(quantities.get(side), each).covering(lows[side], highs[side]))
                    .toList();
        }
    }

    private final class Sums {
        private final List<Bins> bins;
        private final ObjectNode header = offering(all);
        private double[] selected = {};
        private double[] everything = {};
        private long binned;
        private long missed;

        Sums(List<Bins> bins) {
            this.bins = bins;
        }

        void add(Box particles) {
            Histogram histogram = histogram(filter.apply(all.within(particles)));
            if (selected.length == 0) {
                describe(histogram);
            }
            selected = sum(histogram.values(), selected);
            binned += histogram.binned();
            missed += histogram.missed();
            if (selecting) {
                everything = sum(histogram(all.within(particles)).values(), everything);
            }
        }

        ObjectNode header() {
            ArrayNode notes = header.putArray("notes");
            all.assumptions().forEach(notes::add);
            return header.put("count", count).put("binned", binned).put("missed", missed);
        }

        double[][] arrays(double factor) {
            double[] scaled = Arrays.stream(selected).map(sum -> sum * factor).toArray();
            return selecting
                    ? new double[][] {
                        scaled,
                        Arrays.stream(everything).map(sum -> sum * factor).toArray()
                    }
                    : new double[][] {scaled};
        }

        private Histogram histogram(Particles particles) {
            if (bins.size() == 2) {
                return particles.histogram(bins.get(1), bins.get(0));
            }
            boolean current = request.path("measure").asText().equals("current");
            return current ? particles.current(bins.get(0)) : particles.histogram(bins.get(0));
        }

        private void describe(Histogram histogram) {
            header.put("name", histogram.asField().name())
                    .put("unit", histogram.asField().unit());
            ArrayNode axes = header.putArray("axes");
            for (int side = 0; side < quantities.size(); side++) {
                double[] edges = histogram.edges(quantities.size() - 1 - side);
                FieldChoice.describe(histogram.asField().axis(quantities.get(side)), axes.addObject())
                        .put("blocks", edges.length - 1)
                        .putArray("edges")
                        .add(edges[0])
                        .add(edges[edges.length - 1]);
            }
        }

        private static double[] sum(double[] latest, double[] earlier) {
            for (int i = 0; i < earlier.length; i++) {
                latest[i] += earlier[i];
            }
            return latest;
        }
    }
}
