package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.openpmd4j.Mesh;
import io.openpmd4j.analysis.Axis;
import io.openpmd4j.analysis.Extremes;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.viewer.internal.http.Reply;
import java.util.List;

/**
 * A line or a plane of a mesh, at the size of the canvas. A field that fits is sent as it is, and a larger one as the
 * minima and the maxima of blocks. The axis that runs across is the fastest.
 */
final class FieldPicture {
    /** The most pixels across and up, which bounds the memory. */
    private static final int[] MAX_PIXELS = {1536, 1024};

    /** The samples that are read before the page can cancel. */
    private static final long STRIP = 1 << 22;

    private final Field field;
    private final List<Axis> axes;
    private final int[] blocks;

    /** How far apart the neighbours along each stored axis lie in the picture. */
    private final int[] pitches;

    private final double[] minima;
    private final double[] maxima;
    private final boolean reduced;
    private double smallest = Double.POSITIVE_INFINITY;

    private FieldPicture(Field field, List<String> drawn, JsonNode pixels) {
        this.field = field;
        axes = field.axes();
        blocks = new int[axes.size()];
        pitches = new int[axes.size()];
        int count = 1;
        boolean anyReduced = false;
        for (int side = 0; side < drawn.size(); side++) {
            int stored = positionOf(drawn.get(side));
            long room = Requests.within(pixels.path(side), MAX_PIXELS[side], 2, MAX_PIXELS[side]);
            long length = axes.get(stored).length();
            // A block needs two pixels, to show both of its extremes.
            blocks[stored] = (int) (length <= room ? length : room / 2);
            anyReduced |= length > room;
            pitches[stored] = count;
            count *= blocks[stored];
        }
        reduced = anyReduced;
        minima = new double[count];
        maxima = new double[reduced ? count : 0];
    }

    static void answer(Mesh mesh, JsonNode request, Reply reply) {
        FieldChoice choice = new FieldChoice(mesh, request);
        FieldPicture picture = new FieldPicture(choice.shown(), choice.drawn, request.path("pixels"));
        // An envelope transforms whole lines, so each strip across them would repeat all the work.
        boolean inOnePiece = choice.shows("envelope") && picture.positionOf(choice.drawn.get(0)) == 0;
        picture.read(inOnePiece ? Double.POSITIVE_INFINITY : STRIP / choice.depth(), reply);

        ObjectNode header = Reply.header().put("smallest", picture.smallest);
        choice.describe(header);
        ArrayNode axes = header.putArray("axes");
        for (String label : choice.drawn) {
            FieldChoice.describe(picture.field.axis(label), axes.addObject())
                    .put("blocks", picture.blocks[picture.positionOf(label)]);
        }
        if (picture.reduced) {
            reply.finish(header, picture.minima, picture.maxima);
        } else {
            reply.finish(header, picture.minima);
        }
    }

    /** Reads strips of whole blocks along the slowest axis, with about so many samples each. */
    private void read(double samplesInStrip, Reply reply) {
        Axis slowest = axes.get(0);
        double samples =
                (double) slowest.length() * (axes.size() > 1 ? axes.get(1).length() : 1);
        int step = (int) Math.max(1, Math.min(blocks[0], blocks[0] * (samplesInStrip / samples)));
        for (int first = 0; first < blocks[0]; first += step) {
            reply.progress((double) first / blocks[0]);
            int[] shape = blocks.clone();
            shape[0] = Math.min(step, blocks[0] - first);
            Field strip = field.range(slowest.label(), startOf(first), startOf(first + shape[0]) - startOf(first));
            Extremes extremes = strip.extremes(shape);
            place(extremes.minima(), first, minima);
            if (reduced) {
                place(extremes.maxima(), first, maxima);
            }
            smallest = extremes.smallestMagnitude() < smallest ? extremes.smallestMagnitude() : smallest;
        }
    }

    private long startOf(int block) {
        long length = axes.get(0).length();
        return length / blocks[0] * block + (length % blocks[0] * block + blocks[0] - 1) / blocks[0];
    }

    private void place(double[] strip, int first, double[] picture) {
        int width = axes.size() > 1 ? blocks[1] : 1;
        int pitch = axes.size() > 1 ? pitches[1] : 0;
        for (int i = 0; i < strip.length; i++) {
            picture[(first + i / width) * pitches[0] + i % width * pitch] = strip[i];
        }
    }

    private int positionOf(String label) {
        return axes.stream().map(Axis::label).toList().indexOf(label);
    }
}
