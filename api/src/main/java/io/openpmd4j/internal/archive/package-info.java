/** ZIP and tar files as read-only storage, on top of any other. */
@NullMarked
package io.openpmd4j.internal.archive;

import org.jspecify.annotations.NullMarked;
