package spind;

import java.rmi.RemoteException;
import java.util.Arrays;
import tlc2.tool.TLCTrace;
import tlc2.tool.fp.FPSet;
import tlc2.tool.fp.FPSetConfiguration;
import tlc2.util.FP64;

/**
 * The states seen so far. TLC's own sets take their whole room at the start and spill to files,
 * which in the sandbox are memory too. This one grows as needed.
 */
public final class Fingerprints extends FPSet {
    private static final int PART_BITS = 6;

    /** An open hash table, in which 0 marks a free slot and has a flag of its own. */
    private static final class Part {
        long[] slots = new long[64];
        int count;
        boolean hasZero;

        int find(long[] table, long fingerprint) {
            int at = (int)(fingerprint * 0x9E3779B97F4A7C15L >>> 32) & table.length - 1;
            while (table[at] != 0 && table[at] != fingerprint)
                at = at + 1 & table.length - 1;
            return at;
        }

        synchronized boolean has(long fingerprint, boolean add) {
            int at = find(slots, fingerprint);
            boolean had = fingerprint == 0 ? hasZero : slots[at] != 0;
            if (had || !add)
                return had;
            hasZero |= fingerprint == 0;
            slots[at] = fingerprint;
            if (++count > slots.length / 4 * 3) {
                long[] larger = new long[2 * slots.length];
                for (long old : slots)
                    if (old != 0)
                        larger[find(larger, old)] = old;
                slots = larger;
            }
            return false;
        }

        synchronized int count() {
            return count;
        }
    }

    /** Hooks (see Packer) that give the values of TLC's hash, four bytes at a time and not one. */
    public static final class Hash {
        /** What each byte adds when 0 to 3 others follow it. */
        private static final long[] TABLE = new long[4 * 256];

        static {
            for (int i = 0; i < TABLE.length; i++)
                TABLE[i] =
                    i < 256 ? FP64.Extend(0L, (byte)i) : FP64.Extend(TABLE[i - 256], (byte)0);
        }

        public static long insteadExtend(FP64 none, long hash, int word) {
            int mixed = (int)hash ^ word;
            return hash >>> 32 ^ TABLE[768 + (mixed & 255)] ^ TABLE[512 + (mixed >>> 8 & 255)] ^
                   TABLE[256 + (mixed >>> 16 & 255)] ^ TABLE[mixed >>> 24];
        }

        public static long insteadExtend(FP64 none, long hash, String text) {
            int at = 0;
            for (; at + 4 <= text.length(); at += 4)
                hash = insteadExtend(none, hash,
                                     text.charAt(at) & 255 | (text.charAt(at + 1) & 255) << 8 |
                                         (text.charAt(at + 2) & 255) << 16 |
                                         text.charAt(at + 3) << 24);
            for (; at < text.length(); at++)
                hash = FP64.Extend(hash, (byte)text.charAt(at));
            return hash;
        }
    }

    private final Part[] parts = new Part[1 << PART_BITS];

    public Fingerprints(FPSetConfiguration configuration) throws RemoteException {
        super(configuration);
        for (int i = 0; i < parts.length; i++)
            parts[i] = new Part();
    }

    @Override
    public FPSet init(int threads, String folder, String file) {
        return this;
    }

    @Override
    public boolean put(long fingerprint) {
        return parts[(int)(fingerprint >>> -PART_BITS)].has(fingerprint, true);
    }

    @Override
    public boolean contains(long fingerprint) {
        return parts[(int)(fingerprint >>> -PART_BITS)].has(fingerprint, false);
    }

    @Override
    public long size() {
        long size = 0;
        for (Part part : parts)
            size += part.count();
        return size;
    }

    /** The least distance between two, from which TLC estimates the chance of a collision. */
    @Override
    public long checkFPs() {
        long least = Long.MAX_VALUE;
        for (Part part : parts) {
            long[] sorted = part.slots.clone();
            Arrays.sort(sorted);
            for (int i = 1; i < sorted.length; i++)
                if (sorted[i] != 0 && sorted[i - 1] != 0)
                    least = Math.min(least, sorted[i] - sorted[i - 1]);
        }
        return least;
    }

    // spind makes no checkpoints.
    public void beginChkpt() {}
    public void beginChkpt(String file) {}
    public void commitChkpt() {}
    public void commitChkpt(String file) {}
    public void recover(TLCTrace trace) {}
    public void recover(String file) {}
    public void recoverFP(long fingerprint) {}
}
