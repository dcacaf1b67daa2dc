/** What the jobs on whole series share: the layout of a plain tree, reading a series in bounded memory, and turning failures into problems. */
@NullMarked
package io.openpmd4j.internal.inspect;

import org.jspecify.annotations.NullMarked;
