/** A store over HTTP: the request protocol, records, events, metrics and the history page. */
@NullMarked
package dev.foldlog.server;

import org.jspecify.annotations.NullMarked;
