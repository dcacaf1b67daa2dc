/** Plain values: element types, boxes, attributes, units and loaded arrays. */
@NullMarked
package io.openpmd4j.data;

import org.jspecify.annotations.NullMarked;
