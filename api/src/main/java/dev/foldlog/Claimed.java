package dev.foldlog;

/**
 * A queue item that a worker has claimed. No other claim gets the item until the lease ends.
 *
 * @param receipt the text with which to ack or nack the item, or to extend its lease. It works in any process.
 * @param attempt which attempt at the item this is, counted from 1
 */
public record Claimed<T>(String key, T value, String receipt, long attempt) {}
