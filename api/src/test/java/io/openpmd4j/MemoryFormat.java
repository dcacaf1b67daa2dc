package io.openpmd4j;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.LongStream;

/** The smallest format: its containers live on the heap, and an empty file marks each one's path. */
public final class MemoryFormat implements Format {
    private static final Map<Path, Container> CONTAINERS = new ConcurrentHashMap<>();

    static Container at(Path path) {
        return CONTAINERS.get(path);
    }

    @Override
    public String name() {
        return "memory";
    }

    @Override
    public List<String> extensions() {
        return List.of("mem");
    }

    @Override
    public List<Encoding> encodings() {
        return List.of(Encoding.GROUP);
    }

    @Override
    public boolean recognizes(ReadableStorage storage, Path path) {
        return CONTAINERS.containsKey(path);
    }

    @Override
    public Limits limits(Encoding encoding) {
        return new Limits() {};
    }

    @Override
    public ContainerReader open(FormatContext context, Path path) {
        return at(path);
    }

    @Override
    public ContainerWriter create(FormatContext context, Path path, Encoding encoding) {
        context.output().create(path).close();
        CONTAINERS.put(path, new Container());
        return at(path);
    }

    @Override
    public ContainerWriter append(FormatContext context, Path path, Encoding encoding) {
        throw new UnsupportedFeatureException("a container in memory is written once");
    }

    @Override
    public List<String> repair(FormatContext context, Path path) {
        return List.of();
    }

    /** The names that groups have listed, in all containers. */
    static final AtomicLong LISTED = new AtomicLong();

    /** The elements that datasets have loaded, in all containers. */
    static final AtomicLong LOADED = new AtomicLong();

    static final class Container implements ContainerReader, ContainerWriter {
        /** The iterations of which anything has been parsed. */
        final Set<String> parsed = ConcurrentHashMap.newKeySet();

        /** Runs before each publication, to stall it or to make it fail. */
        volatile Runnable beforePublishing = () -> {};

        private final Limits limits = new Limits() {};
        private final Map<String, DraftNode> iterations = new ConcurrentHashMap<>();
        private final Map<DraftNode, List<Slab>> pieces = new ConcurrentHashMap<>();
        private volatile DraftNode top = Draft.ofRoot().top();

        @Override
        public Limits limits() {
            return limits;
        }

        @Override
        public void write(Draft draft, List<Piece> written) {
            for (Piece piece : written) {
                BoxValues lent = piece.data();
                Slab copy = Slab.of(
                        lent.box(), Values.allocate(lent.type(), lent.box().count()));
                lent.copyTo(copy);
                pieces.computeIfAbsent(piece.dataset(), dataset -> new ArrayList<>())
                        .add(copy);
            }
        }

        @Override
        public void publish(Draft root, boolean rootChanged, List<Draft> commits) {
            beforePublishing.run();
            top = root.top();
            commits.forEach(commit -> iterations.put(Long.toUnsignedString(commit.index()), commit.top()));
        }

        @Override
        public void discard(Draft iteration) {}

        @Override
        public void remove(long[] indices) {
            LongStream.of(indices).mapToObj(Long::toUnsignedString).forEach(iterations::remove);
        }

        @Override
        public StoredGroup root() {
            Map<String, DraftNode> children = new HashMap<>(top.children());
            children.putIfAbsent("data", top);
            return new MemoryGroup(
                    top.attributes(), children, name -> name.equals("data") ? data() : stored(children.get(name)));
        }

        @Override
        public void refresh() {}

        @Override
        public void close() {}

        private StoredNode data() {
            return new MemoryGroup(Map.of(), iterations, name -> {
                parsed.add(name);
                return stored(iterations.get(name));
            });
        }

        private StoredNode stored(DraftNode node) {
            return node.isDataset()
                    ? new MemoryDataset(
                            node.attributes(),
                            node.spec().type(),
                            node.spec().shape(),
                            pieces.getOrDefault(node, List.of()))
                    : new MemoryGroup(
                            node.attributes(),
                            node.children(),
                            name -> stored(node.children().get(name)));
        }
    }

    private record MemoryGroup(
            Map<String, Attribute> attributes, Map<String, DraftNode> children, Function<String, StoredNode> parser)
            implements StoredGroup {
        @Override
        public List<String> childNames() {
            LISTED.addAndGet(children.size());
            return List.copyOf(children.keySet());
        }

        @Override
        public StoredNode child(String name) {
            return children.containsKey(name) ? parser.apply(name) : null;
        }
    }

    private record MemoryDataset(Map<String, Attribute> attributes, DataType type, Box shape, List<Slab> pieces)
            implements StoredDataset {
        @Override
        public List<Block> blocks() {
            return pieces.stream().map(piece -> new Block(piece.box())).toList();
        }

        @Override
        public DatasetLayout layout() {
            return DatasetLayout.of(DatasetLayout.Kind.BLOCKS);
        }

        @Override
        public void read(Slab target) {
            LOADED.addAndGet(target.box().count());
            target.clear(target.box());
            for (Slab piece : pieces) {
                Box shared = piece.box().intersection(target.box());
                if (shared.count() > 0) {
                    piece.copyTo(target);
                }
            }
        }
    }
}
