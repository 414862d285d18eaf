/** One store on many hosts. Kafka orders and replicates proposals, and every host applies them by one rule. */
@NullMarked
package dev.foldlog.internal.kafka;

import org.jspecify.annotations.NullMarked;
