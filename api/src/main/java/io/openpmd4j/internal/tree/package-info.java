/** Plain trees of groups, datasets and attributes: their paths, and the drafts of those being written. */
@NullMarked
package io.openpmd4j.internal.tree;

import org.jspecify.annotations.NullMarked;
