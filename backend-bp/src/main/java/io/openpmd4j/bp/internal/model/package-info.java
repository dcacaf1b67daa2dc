/** What all versions of BP share: steps, variables, blocks and flat names. */
@NullMarked
package io.openpmd4j.bp.internal.model;

import org.jspecify.annotations.NullMarked;
