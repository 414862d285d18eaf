/** The options with which a store is opened, in the form that the internals use. */
@NullMarked
package dev.foldlog.internal.api.settings;

import org.jspecify.annotations.NullMarked;
