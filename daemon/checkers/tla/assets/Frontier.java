package tlc2.tool.queue; // for StateQueue's abstract methods

import java.util.ArrayDeque;
import tlc2.tool.TLCState;

/**
 * The states still to examine. TLC's own queue passes all but a few thousand through files, which
 * takes up to a quarter of a search. This one hands it only those that find no room in memory.
 */
public final class Frontier extends StateQueue {
    /** Beyond this, the collector's copying costs as much as the files. */
    private static final int MOST_KEPT = 1 << 17;
    private static final int STATES_PER_LOOK = 1 << 10;

    /** Each of these is older than any that is spilled. */
    private final ArrayDeque<TLCState> kept = new ArrayDeque<>();
    private final DiskStateQueue spilled;
    private int added;

    public Frontier(String folder) {
        spilled = new DiskStateQueue(folder);
    }

    /** The heap in use includes the nursery's garbage, which is an eighth at most. */
    private boolean hasRoom() {
        if (++added % STATES_PER_LOOK != 0)
            return true;
        Runtime heap = Runtime.getRuntime();
        return kept.size() < MOST_KEPT &&
               heap.totalMemory() - heap.freeMemory() < heap.maxMemory() / 4;
    }

    @Override
    void enqueueInner(TLCState state) {
        if (spilled.isEmpty() && hasRoom())
            kept.add(state);
        else
            spilled.enqueue(state);
    }

    @Override
    TLCState dequeueInner() {
        return kept.isEmpty() ? spilled.dequeue() : kept.remove();
    }

    @Override
    TLCState peekInner() {
        return kept.isEmpty() ? spilled.peekInner() : kept.element();
    }

    @Override
    public synchronized void finishAll() {
        super.finishAll();
        spilled.finishAll();
    }

    // spind makes no checkpoints.
    public void beginChkpt() {}
    public void commitChkpt() {}
    public void recover() {}
}
