/** How a store is opened. */
@NullMarked
package dev.foldlog.internal.api.settings;

import org.jspecify.annotations.NullMarked;
