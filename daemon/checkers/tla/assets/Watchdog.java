package spind;

import java.io.File;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import tlc2.TLCGlobals;
import tlc2.tool.AbstractChecker;

/** Enforces our limits, reports progress, and learns how many cores the search may use. */
final class Watchdog extends Thread {
    private static final long POLL_NANOSECONDS = 50_000_000, REPORT_MILLISECONDS = 250;

    private final long translateMilliseconds =
        Long.getLong("spind.translateMilliseconds", Long.MAX_VALUE);
    private final long depthLimit = Long.getLong("spind.depth", 0);
    /** Its length is the number of cores, so it is never read half written. */
    private final File cores = new File("cores");
    private final long started = System.currentTimeMillis();
    private long reportedAt, reportedStates;

    @Override
    public void run() {
        for (;;) {
            LockSupport.parkNanos(POLL_NANOSECONDS);
            try {
                if (Launcher.translating && Launcher.cpuMilliseconds() > translateMilliseconds)
                    Launcher.exit(Launcher.SLOW_TRANSLATION);
            } catch (IOException error) {
                throw new IllegalStateException(error);
            }
            if (TLCGlobals.mainChecker != null)
                watch(TLCGlobals.mainChecker);
        }
    }

    private void watch(AbstractChecker checker) {
        long states = checker.getDistinctStatesGenerated(), now = System.currentTimeMillis();
        // Level 1 is the initial states, and examining a level generates the next.
        int depth = Math.max(checker.getProgress() - 1, 0);
        boolean tooDeep = depthLimit > 0 && depth > depthLimit + 1;
        // Ever more rarely, so that a search of hours does not fill its log.
        boolean due = reportedStates == 0 ||
                      now - reportedAt >= Math.max(REPORT_MILLISECONDS, (now - started) / 200);
        if (tooDeep || (due && states > reportedStates)) {
            Runtime heap = Runtime.getRuntime();
            Launcher.report(Launcher.PROGRESS,
                            states + " " + depth + " " + (heap.totalMemory() - heap.freeMemory()));
            reportedAt = now;
            reportedStates = states;
        }
        if (tooDeep)
            Launcher.exit(Launcher.TOO_DEEP);
        Search.allowWorkers((int)Math.max(cores.length(), 1));
    }
}
