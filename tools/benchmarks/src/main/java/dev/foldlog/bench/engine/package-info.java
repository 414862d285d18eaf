/** foldlog and its peers behind one interface, each tuned as an expert would. */
@NullMarked
package dev.foldlog.bench.engine;

import org.jspecify.annotations.NullMarked;
