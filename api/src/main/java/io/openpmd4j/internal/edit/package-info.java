/** Drafts that start from what is stored, and what is refused or copied on their way back. */
@NullMarked
package io.openpmd4j.internal.edit;

import org.jspecify.annotations.NullMarked;
