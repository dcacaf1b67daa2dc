package io.openpmd4j.s3.internal;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.UrlPath;
import io.openpmd4j.options.StorageOptions;
import io.openpmd4j.s3.internal.Uploads.Item;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * Makes files and directories appear and go in one step, although S3 changes one key at a time. A directory exists from the
 * moment its marker does, which is uploaded last and deleted first, and a {@link Claim} keeps other writers out meanwhile.
 */
final class Publisher {
    private static final int MAX_DELETES = 1000;

    private final Requests requests;
    private final S3Source source;
    private final Uploads uploads;
    private final String marker;
    private final Duration silence;

    Publisher(Requests requests, StorageOptions options, String marker) {
        this.requests = requests;
        this.marker = marker;
        source = new S3Source(requests);
        uploads = new Uploads(requests, options.timeout());
        silence = Comparators.min(options.timeout().dividedBy(2), Claim.LONGEST_SILENCE);
    }

    Uploads uploads() {
        return uploads;
    }

    /** Uploads a file that must not exist. */
    void createFile(Item item) {
        if (!item.isLarge()) {
            upload(item);
            return;
        }
        Claim claim = claim(item.target(), "", List.of(item));
        try {
            if (exists(item.target())) {
                throw taken(item.target());
            }
            upload(item);
        } catch (RuntimeException e) {
            throw giveUp(claim, item.target(), e);
        }
        finish(claim);
    }

    /** Uploads the files of a directory that must not exist. */
    void createDirectory(UrlPath directory, List<Item> items) {
        UrlPath last = (UrlPath) directory.resolve(marker);
        if (requests.repeat("look up", directory, () -> source.isDirectory(directory))) {
            throw taken(directory);
        }
        Claim claim = claim(directory, marker, items);
        try {
            if (exists(last)) {
                throw taken(directory);
            }
            uploads.inParallel(items, item -> {
                if (!item.target().equals(last)) {
                    claim.requireHeld();
                    upload(item);
                }
            });
            claim.requireHeld();
        } catch (RuntimeException e) {
            throw giveUp(claim, directory, e);
        }
        try {
            upload(items.stream()
                    .filter(item -> item.target().equals(last))
                    .findAny()
                    .orElseThrow());
        } catch (RuntimeException e) {
            // The marker may still arrive, so its files must stay.
            claim.abandon();
            throw e;
        }
        finish(claim);
    }

    void deleteFile(UrlPath file) {
        requests.send(
                "delete",
                file,
                s3 -> s3.deleteObject(delete -> delete.bucket(file.host()).key(file.key())));
    }

    void deleteDirectory(UrlPath directory) {
        Claim claim = claim(directory, marker, List.of());
        try {
            deleteFile((UrlPath) directory.resolve(marker));
            deleteBelow(directory, claim::requireHeld);
        } catch (RuntimeException e) {
            claim.abandon();
            throw e;
        }
        finish(claim);
    }

    /** Deletes all keys below a directory, and runs {@code check} before each request. */
    void deleteBelow(UrlPath directory, Runnable check) {
        for (List<String> keys :
                Lists.partition(keysFrom(directory, S3Source.prefixOf(directory), key -> true), MAX_DELETES)) {
            check.run();
            List<ObjectIdentifier> objects = keys.stream()
                    .map(key -> ObjectIdentifier.builder().key(key).build())
                    .toList();
            List<S3Error> errors = requests.send(
                            "delete",
                            directory,
                            s3 -> s3.deleteObjects(delete -> delete.bucket(directory.host())
                                    .delete(all -> all.objects(objects).quiet(true))))
                    .orElseThrow()
                    .errors();
            if (!errors.isEmpty()) {
                throw new StorageException("cannot delete " + errors.get(0).key() + ": S3 answers "
                                + errors.get(0).code())
                        .at(directory.toString());
            }
        }
    }

    /** Clears up after the dead writers of some names in a directory, which all start alike. Returns what they had claimed. */
    List<UrlPath> clearClaims(UrlPath directory, String start, Predicate<String> isName) {
        String prefix = S3Source.prefixOf(directory);
        List<UrlPath> cleared = new ArrayList<>();
        for (String key : keysFrom(directory, prefix + start, found -> found.endsWith(Claim.SUFFIX))) {
            String name = key.substring(prefix.length(), key.length() - Claim.SUFFIX.length());
            if (isName.test(name.split("/", -1)[0])) {
                UrlPath target = (UrlPath) directory.resolve(name);
                claim(target, "", List.of()).release();
                cleared.add(target);
            }
        }
        return cleared;
    }

    Claim claim(UrlPath target, String ownMarker, List<Item> items) {
        List<String> large = items.stream()
                .filter(Item::isLarge)
                .map(item -> item.target().key())
                .toList();
        Claim.Note own = new Claim.Note("", silence, ownMarker, large);
        Claim claim = Claim.take(requests, uploads, target, own);
        try {
            if (claim.isInherited()) {
                clearUp(claim, target);
                claim.declare(own);
            }
            return claim;
        } catch (RuntimeException e) {
            claim.abandon();
            throw e;
        }
    }

    /** Removes what a claim covers, unless it is whole. */
    private void clearUp(Claim claim, UrlPath target) {
        Claim.Note note = claim.note();
        for (String key : note.largeKeys()) {
            claim.requireHeld();
            if (key.equals(target.key()) || key.startsWith(S3Source.prefixOf(target))) {
                uploads.abortAll((UrlPath) target.resolve("/" + key));
            }
        }
        if (!note.marker().isEmpty() && !exists((UrlPath) target.resolve(note.marker()))) {
            deleteBelow(target, claim::requireHeld);
        }
    }

    RuntimeException giveUp(Claim claim, UrlPath target, RuntimeException failure) {
        try {
            clearUp(claim, target);
            claim.release();
        } catch (StorageException second) {
            claim.abandon();
            failure.addSuppressed(second);
        }
        return failure;
    }

    static void finish(Claim claim) {
        try {
            claim.release();
        } catch (StorageException leftToExpire) {
            // The change has been made, and a claim hides nothing that is whole.
        }
    }

    private void upload(Item item) {
        if (!uploads.upload(item, null)) {
            throw taken(item.target());
        }
    }

    boolean exists(UrlPath file) {
        return requests.repeat("look up", file, () -> source.head(file)).isPresent();
    }

    List<String> namesIn(UrlPath directory) {
        return requests.repeat("list", directory, () -> source.list(directory));
    }

    private List<String> keysFrom(UrlPath directory, String prefix, Predicate<String> wanted) {
        return Lists.transform(objectsFrom(directory, prefix, wanted), S3Object::key);
    }

    List<S3Object> objectsFrom(UrlPath directory, String prefix, Predicate<String> wanted) {
        return requests.send(
                        "list",
                        directory,
                        s3 -> s3
                                .listObjectsV2Paginator(
                                        list -> list.bucket(directory.host()).prefix(prefix))
                                .contents()
                                .stream()
                                .filter(object -> wanted.test(object.key()))
                                // Without its other fields, since a store may have very many.
                                .map(object -> S3Object.builder()
                                        .key(object.key())
                                        .size(object.size())
                                        .build())
                                .toList())
                .orElseThrow();
    }

    private static StorageException taken(UrlPath target) {
        return new StorageException("another writer has stored it first").at(target.toString());
    }
}
