/** The one door to the file system, so that tests can count its use, fill the disk and cut the power. */
@NullMarked
package io.openpmd4j.internal.storage;

import org.jspecify.annotations.NullMarked;
