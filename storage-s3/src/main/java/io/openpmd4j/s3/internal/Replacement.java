package io.openpmd4j.s3.internal;

import com.google.common.io.ByteSource;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.UrlPath;
import io.openpmd4j.s3.internal.Uploads.Item;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * Replaces a series by one that is built in its stage, a directory of the bucket under a {@link Claim}. The old series is not
 * touched until the object {@code ready} says that the new one is whole. Then its containers are deleted, and the server copies
 * the new ones. That swap can be repeated from its start, so the next writer finishes one that was cut short.
 */
final class Replacement {
    private static final String READY = "ready";

    private final Publisher publisher;
    private final UrlPath stage;
    private final UrlPath home;
    private final UrlPath ready;
    private final Predicate<String> isContainer;

    Replacement(Publisher publisher, UrlPath stage, Predicate<String> isContainer) {
        this.publisher = publisher;
        this.stage = stage;
        this.isContainer = isContainer;
        home = (UrlPath) Staging.parentOf(stage);
        ready = (UrlPath) stage.resolve(READY);
    }

    void run(Runnable build) {
        // Only the claims in a dead writer's stage know its multipart uploads.
        publisher.clearClaims(stage, "", name -> true);
        Claim claim = publisher.claim(stage, READY, List.of());
        swapIfReady(claim);
        try {
            build.run();
            claim.requireHeld();
        } catch (RuntimeException e) {
            throw publisher.giveUp(claim, stage, e);
        }
        try {
            publisher.uploads().put(ready, ByteSource.empty(), null);
        } catch (RuntimeException e) {
            // It may still arrive, so the stage must stay.
            claim.abandon();
            throw e;
        }
        swapIfReady(claim);
        Publisher.finish(claim);
    }

    /** Finishes a swap that was cut short, and returns the number of containers that it has put in place. */
    int recover() {
        if (!publisher.exists(ready)) {
            return 0;
        }
        Claim claim = publisher.claim(stage, READY, List.of());
        int moved = swapIfReady(claim);
        Publisher.finish(claim);
        return moved;
    }

    /** Empties the stage if it swaps, and abandons the claim if it fails. */
    private int swapIfReady(Claim claim) {
        try {
            if (!publisher.exists(ready)) {
                return 0;
            }
            Map<String, List<Item>> fresh = staged();
            if (!fresh.isEmpty()) {
                swap(claim, fresh);
            }
            claim.requireHeld();
            publisher.deleteFile(ready);
            publisher.deleteBelow(stage, claim::requireHeld);
            return fresh.size();
        } catch (StorageException e) {
            claim.abandon();
            throw new StorageException(e.reason() + "; repair finishes the replacement of the series", e).at(e.place());
        } catch (RuntimeException e) {
            claim.abandon();
            throw e;
        }
    }

    private void swap(Claim claim, Map<String, List<Item>> fresh) {
        List<String> old = publisher.namesIn(home).stream().filter(isContainer).toList();
        publisher.uploads().inParallel(old, name -> {
            claim.requireHeld();
            UrlPath container = (UrlPath) home.resolve(name);
            if (publisher.exists(container)) {
                publisher.deleteFile(container);
            } else {
                publisher.deleteDirectory(container);
            }
        });
        publisher.uploads().inParallel(List.copyOf(fresh.entrySet()), container -> {
            claim.requireHeld();
            UrlPath target = (UrlPath) home.resolve(container.getKey());
            List<Item> items = container.getValue();
            if (items.get(0).target().equals(target)) {
                publisher.createFile(items.get(0));
            } else {
                publisher.createDirectory(target, items);
            }
        });
    }

    /** Returns the objects of each new container. */
    private Map<String, List<Item>> staged() {
        UrlPath built = (UrlPath) stage.resolve(Staging.NEW);
        String prefix = S3Source.prefixOf(built);
        Map<String, List<Item>> containers = new TreeMap<>();
        for (S3Object object : publisher.objectsFrom(built, prefix, key -> !key.endsWith(Claim.SUFFIX))) {
            String below = object.key().substring(prefix.length());
            String name = below.split("/", -1)[0];
            if (isContainer.test(name)) {
                containers
                        .computeIfAbsent(name, unused -> new ArrayList<>())
                        .add(new Item((UrlPath) home.resolve(below), built.resolve(below), object.size()));
            }
        }
        return containers;
    }
}
