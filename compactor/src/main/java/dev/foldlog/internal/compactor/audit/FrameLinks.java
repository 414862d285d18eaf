package dev.foldlog.internal.compactor.audit;

import dev.foldlog.internal.base.threads.InOrder;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.transaction.Chain;
import dev.foldlog.internal.log.transaction.Tip;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Recomputes the chain through large frames on all cores. That is possible because each frame states the tip that it
 * ends with, so the next one can be checked from there before this one has been. One thread adds frames.
 */
final class FrameLinks implements AutoCloseable {
    /** A smaller frame takes less time than handing it to another thread. */
    private static final int SMALLEST_HANDED_OVER = 32 << 10;

    /** A larger frame is not copied, since a few of them would fill a small heap. */
    private static final int LARGEST_HANDED_OVER = 4 << 20;

    /** Is given each frame, in order and on the thread that adds them. */
    interface Receiver {
        /** Takes the next frame.
         *
         * @param plain whether the frame is known to continue the chain, with no event that was erased or is about the
         *     history
         */
        void next(Frame frame, Path file, boolean plain);
    }

    private record Linked(Frame frame, Path file, boolean plain) {}

    private final InOrder<Linked> linking = new InOrder<>("foldlog-verifier");
    private final Receiver receiver;

    FrameLinks(Receiver receiver) {
        this.receiver = receiver;
    }

    /** Adds the frame that claims to follow {@code before}. */
    void add(Tip before, Frame frame, Path file) {
        if (frame.length() < SMALLEST_HANDED_OVER || frame.length() > LARGEST_HANDED_OVER) {
            finish();
            receiver.next(frame, file, false);
            return;
        }
        Frame copy = new Frame(Arrays.copyOf(frame.array(), frame.length()), frame.length());
        linking.add(() -> new Linked(copy, file, isPlain(before, copy)));
        if (linking.isFull()) {
            passOn();
        }
    }

    /** Passes on all frames that were added. */
    void finish() {
        while (!linking.isEmpty()) {
            passOn();
        }
    }

    private void passOn() {
        Linked linked = linking.take();
        receiver.next(linked.frame, linked.file, linked.plain);
    }

    private static boolean isPlain(Tip before, Frame frame) {
        boolean[] plain = {true};
        Chain chain = new Chain(new Chain.Listener() {
            @Override
            public void erased(int index, byte[] replacement) {
                plain[0] = false;
            }

            @Override
            public void aboutHistory() {
                plain[0] = false;
            }
        });
        return frame.endsAt(frame.recompute(chain, before)) && plain[0];
    }

    @Override
    public void close() {
        linking.close();
    }
}
