/** The interface through which the optional Kafka module puts a store on many hosts. */
@NullMarked
package dev.foldlog.internal.api.cluster;

import org.jspecify.annotations.NullMarked;
