/** JSON as bytes. Jackson's tree forgets escapes and white space, and foldlog promises to keep every token. */
@NullMarked
package dev.foldlog.internal.format.json;

import org.jspecify.annotations.NullMarked;
