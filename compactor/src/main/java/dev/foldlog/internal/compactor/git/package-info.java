/** What a git repository's own files say about a file in its work tree. */
@NullMarked
package dev.foldlog.internal.compactor.git;

import org.jspecify.annotations.NullMarked;
