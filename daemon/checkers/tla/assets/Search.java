package spind;

import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import tla2sany.semantic.SemanticNode;
import tlc2.TLCGlobals;
import tlc2.tool.Action;
import tlc2.tool.TLCState;
import tlc2.tool.Worker;
import tlc2.tool.management.TLCStandardMBean;
import tlc2.tool.queue.StateQueue;

/** Hooks (see Packer) that watch and pace TLC's search, and spare it work that nobody would see. */
public final class Search {
    private static final Map<Action, Action> taken = new ConcurrentHashMap<>();
    private static final long NAP_NANOSECONDS = 5_000_000;
    private static volatile int allowed = 1;
    /** Set only for a search with one worker. */
    private static final long MOST_STEPS = Long.getLong("spind.mostSteps", 0);
    private static long steps;

    static void allowWorkers(int count) {
        allowed = count;
    }

    /**
     * TLC cannot change its number of workers, so those without a core nap. It ends a search, and
     * pauses one, by having all of them wait in the queue; so they go on once another waits there.
     */
    public static void beforeSDequeue(StateQueue queue) throws ReflectiveOperationException {
        while (Thread.currentThread() instanceof Worker worker && worker.myGetId() >= allowed &&
               !isAwaited(queue))
            LockSupport.parkNanos(NAP_NANOSECONDS);
    }

    private static boolean isAwaited(StateQueue queue) throws ReflectiveOperationException {
        synchronized (queue) {
            boolean halts = queue.isEmpty() || (boolean)read(queue, "stop");
            return halts && (int)read(queue, "numWaiting") > 0 || (boolean)read(queue, "finish");
        }
    }

    private static Object read(StateQueue queue, String name) throws ReflectiveOperationException {
        Field field = StateQueue.class.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(queue);
    }

    /** TLC's own -coverage tells this too, but slows a search down. */
    public static TLCState beforeAddElement(Worker self, TLCState from, Action action,
                                            TLCState to) {
        if (MOST_STEPS > 0 && ++steps > MOST_STEPS)
            Launcher.exit(Launcher.TOO_LONG);
        if (!taken.containsKey(action))
            taken.put(action, action);
        return to;
    }

    /** TLC makes an action of each disjunct, and of each value of its constant parameters. */
    static void reportNeverEnabled() {
        Map<SemanticNode, Action> idle = new LinkedHashMap<>();
        Set<String> names = new HashSet<>();
        for (Action action : TLCGlobals.mainChecker.tool.getActions())
            idle.put(action.pred, action);
        for (Action action : taken.keySet()) {
            idle.remove(action.pred);
            names.add(action.getName().toString());
        }
        for (Action action : idle.values()) {
            String name = action.isDeclared() ? action.getName().toString() : "Next";
            Launcher.report(Launcher.NEVER_ENABLED,
                            (names.contains(name) || !action.isDeclared() ? "a branch of " : "") +
                                name + "\n" + action.pred.getLocation());
        }
    }

    /** Starting Java's management server costs more than a small search. */
    public static boolean insteadRegisterMBean(TLCStandardMBean self, String name) {
        return true;
    }

    public static boolean insteadUnregister(TLCStandardMBean self) {
        return true;
    }
}
