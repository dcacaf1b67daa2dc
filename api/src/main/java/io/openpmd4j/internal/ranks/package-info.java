/** How the ranks of one run meet, and take each step together, through files. */
@NullMarked
package io.openpmd4j.internal.ranks;

import org.jspecify.annotations.NullMarked;
