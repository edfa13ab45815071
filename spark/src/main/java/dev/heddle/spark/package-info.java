/** Heddle's commands on Apache Spark, whose jars cannot go on a module path. */
@NullMarked
package dev.heddle.spark;

import org.jspecify.annotations.NullMarked;
