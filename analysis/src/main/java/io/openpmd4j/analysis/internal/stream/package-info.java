/** Passes over large arrays in bounded memory: their pieces, their threads, and their values as SI doubles. */
@NullMarked
package io.openpmd4j.analysis.internal.stream;

import org.jspecify.annotations.NullMarked;
