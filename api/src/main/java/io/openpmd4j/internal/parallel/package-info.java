/** Several writers of one series: their parts, how parts are joined, and how ranks agree through the file system. */
@NullMarked
package io.openpmd4j.internal.parallel;

import org.jspecify.annotations.NullMarked;
