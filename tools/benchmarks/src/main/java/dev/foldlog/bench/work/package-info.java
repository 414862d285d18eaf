/** The workloads that the benchmarks measure. */
@NullMarked
package dev.foldlog.bench.work;

import org.jspecify.annotations.NullMarked;
