/** Child JVMs, Kafka brokers, external programs and public test files, for the tests of every module. */
@NullMarked
package dev.foldlog.testing;

import org.jspecify.annotations.NullMarked;
