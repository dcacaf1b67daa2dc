package io.openpmd4j.bench;

import io.openpmd4j.bench.Patterns.TiledField;
import io.openpmd4j.data.Box;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.List;

/** The limit for Java on tiles: they follow each other in one file, and the reader puts their rows in place. */
final class BareTiles implements Rival {
    private static final int EDGE = TiledField.EDGE;

    private final TiledField field = new TiledField();
    private final float[] values = field.values;
    private final List<Box> tiles = field.tiles;

    /** Where each tile starts within its component, in bytes, and where the last ends. */
    private final int[] starts = new int[tiles.size() + 1];

    private final int windowBytes;

    BareTiles() {
        int largest = BareFile.WINDOW_BYTES;
        for (int tile = 0; tile < tiles.size(); tile++) {
            int bytes = (int) tiles.get(tile).count() * Float.BYTES;
            starts[tile + 1] = starts[tile] + bytes;
            largest = Math.max(largest, bytes);
        }
        windowBytes = largest;
    }

    @Override
    public void write(Path path) throws Exception {
        ByteBuffer[] windows = {BareFile.window(windowBytes), BareFile.window(windowBytes)};
        try (BareFile file = BareFile.create(path)) {
            for (long component = 0; component < field.iterations() * Size.AXES.size(); component++) {
                long start = component * starts[tiles.size()];
                file.inHalves(tiles.size(), (thread, from, to) -> {
                    int tile = from;
                    while (tile < to) {
                        int first = starts[tile];
                        FloatBuffer cells = windows[thread].clear().asFloatBuffer();
                        while (tile < to && starts[tile + 1] - first <= windowBytes) {
                            cells.put(values, 0, (int) tiles.get(tile++).count());
                        }
                        file.write(start + first, windows[thread].limit(starts[tile] - first));
                    }
                });
            }
        }
    }

    @Override
    public double read(Path path) throws Exception {
        double checksum = 0;
        try (BareFile file = BareFile.open(path)) {
            for (long component = 0; component < field.iterations() * Size.AXES.size(); component++) {
                long start = component * starts[tiles.size()];
                file.inHalves(
                        tiles.size(),
                        (thread, from, to) -> file.read(start + starts[from], starts[to] - starts[from], mapping -> {
                            FloatBuffer cells = mapping.asFloatBuffer();
                            for (Box tile : tiles.subList(from, to)) {
                                place(cells, tile);
                            }
                        }));
                checksum += Checksum.of(values, TiledField.SAMPLE);
            }
        }
        return checksum;
    }

    private void place(FloatBuffer cells, Box tile) {
        int corner = (int) ((tile.offset(0) * EDGE + tile.offset(1)) * EDGE + tile.offset(2));
        int rows = (int) tile.extent(1);
        int length = (int) tile.extent(2);
        for (int z = 0; z < tile.extent(0); z++) {
            for (int y = 0; y < rows; y++) {
                cells.get(values, corner + (z * EDGE + y) * EDGE, length);
            }
        }
    }
}
