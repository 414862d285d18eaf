/** What is measured. */
@NullMarked
package dev.foldlog.bench.work;

import org.jspecify.annotations.NullMarked;
