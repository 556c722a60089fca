package spind;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tlc2.output.EC;
import tlc2.tool.Action;
import tlc2.tool.EvalException;
import tlc2.tool.ITool;
import tlc2.tool.StateVec;
import tlc2.tool.TLCState;
import tlc2.tool.impl.Tool;
import tlc2.util.FP64;
import tlc2.value.IValue;
import tlc2.value.Values;
import tlc2.value.impl.BoolValue;
import tlc2.value.impl.Value;

/**
 * Walks a spec's states once TLC has its verdict, and reports what the spec can do, for grading to
 * compare with what the reference can. checkers/grading/tla/tour.h describes the report.
 */
public final class Tour {
    private static final int STILL = 0, DIVERSE = 1, CHANGES = 2, RECURS = 3;

    private static volatile boolean asserts;

    private final ITool tool;
    private final Signals signals;
    private final Fairness fairness; // null where nothing rests on it

    private final Graph graph = new Graph();
    private final Map<Long, Integer> numbers = new HashMap<>();
    private final ArrayDeque<TLCState> queue = new ArrayDeque<>();
    /** The signals' values in each state. States that the properties see as equal share them. */
    private final List<long[]> values = new ArrayList<>();
    private final Map<Long, long[]> byView = new HashMap<>();
    /** The states with a successor that is left out. */
    private final BitSet cut = new BitSet();
    private boolean chooses, goesOn, constrained;

    /** A hook (see Packer) that does what TLC's own operator does. */
    public static Value insteadAssert(tlc2.module.TLC self, Value condition, Value message) {
        if (!asserts)
            asserts = true;
        if (condition instanceof BoolValue truth && truth.val)
            return condition;
        throw new EvalException(EC.TLC_VALUE_ASSERT_FAILED, Values.ppr(message.toString()));
    }

    Tour(ITool tool, Fairness fairness, List<String> teachers) {
        this.tool = tool;
        this.fairness = tool.getImpliedTemporals().length > 0 ? fairness : null;
        signals = new Signals(tool, teachers);
    }

    void run(long mostStates) {
        StateVec initial = tool.getInitStates();
        for (int i = 0; i < initial.size(); i++)
            if (tool.isInModel(initial.elementAt(i)))
                number(initial.elementAt(i));
            else
                constrained = true;
        chooses = values.size() > 1;
        while (!queue.isEmpty() && graph.finished() < mostStates)
            expand(queue.remove());
        cut.set(graph.finished(), values.size());
        report(graph.components(values.size()));
    }

    private int number(TLCState state) {
        Integer known = numbers.putIfAbsent(state.fingerPrint(), values.size());
        if (known != null)
            return known;
        long view = FP64.New();
        for (String variable : signals.reach.variables) {
            IValue value = state.lookup(variable);
            view = value == null ? view : value.fingerPrint(view);
        }
        if (!byView.containsKey(view)) {
            long[] seen = new long[signals.all.size()];
            for (int i = 0; i < seen.length; i++)
                seen[i] = signals.all.get(i).valueIn(state);
            byView.put(view, seen);
        }
        values.add(byView.get(view));
        queue.add(state);
        return values.size() - 1;
    }

    static List<TLCState> successors(ITool tool, TLCState state) {
        List<TLCState> successors = new ArrayList<>();
        for (Action action : tool.getActions()) {
            StateVec steps = tool.getNextStates(action, state);
            for (int i = 0; i < steps.size(); i++)
                successors.add(steps.elementAt(i));
        }
        return successors;
    }

    private void expand(TLCState state) {
        int node = graph.finished(), first = -1;
        try {
            List<TLCState> successors = successors(tool, state);
            for (TLCState next : successors) {
                if (!tool.isInModel(next) || !tool.isInActions(state, next)) {
                    cut.set(node);
                    constrained = true;
                    continue;
                }
                int target = number(next);
                graph.addEdge(target);
                first = first < 0 && target != node ? target : first;
                chooses |= target != node && target != first;
            }
            if (fairness != null)
                fairness.review(state, successors);
        } catch (RuntimeException failedAssertion) {
            cut.set(node);
        }
        graph.finishNode();
    }

    private int[] measure(int[] component) {
        int[] levels = new int[signals.all.size()];
        for (long[] seen : byView.values())
            raise(levels, values.get(0), seen, DIVERSE);
        for (int node = 0; node < graph.finished(); node++)
            for (int edge = graph.start(node); edge < graph.start(node + 1); edge++) {
                int target = graph.target(edge);
                boolean cycles = component[target] == component[node];
                goesOn |= cycles;
                raise(levels, values.get(node), values.get(target), cycles ? RECURS : CHANGES);
            }
        return levels;
    }

    private static void raise(int[] levels, long[] one, long[] other, int level) {
        for (int i = 0; one != other && i < levels.length; i++)
            if (one[i] != other[i])
                levels[i] = Math.max(levels[i], level);
    }

    /** The parts of a condition say nothing more, if the condition itself varies. */
    private BitSet findTelling(int[] levels) {
        BitSet telling = new BitSet(), covered = new BitSet();
        for (int i = 0; i < levels.length; i++) {
            int parent = signals.all.indexOf(signals.all.get(i).parent);
            covered.set(i, parent >= 0 &&
                               (covered.get(parent) || telling.get(parent) && isCondition(parent)));
            telling.set(i, levels[i] > STILL && !covered.get(i));
        }
        return telling;
    }

    private boolean isCondition(int signal) {
        for (long[] seen : byView.values())
            if (seen[signal] < Signals.UNDEFINED || seen[signal] > Signals.TRUE)
                return false;
        return true;
    }

    /** One state of each component that nothing leaves, and in which nothing is seen to change. */
    private BitSet findHalts(int[] component, BitSet telling) {
        BitSet lively = new BitSet(), halts = new BitSet();
        for (int node = 0; node < component.length; node++) {
            boolean moves = cut.get(node);
            for (int edge = graph.start(node); !moves && edge < graph.start(node + 1); edge++) {
                int target = graph.target(edge);
                moves = component[target] != component[node] || telling.isEmpty() && target != node;
                for (int i = telling.nextSetBit(0); !moves && i >= 0; i = telling.nextSetBit(i + 1))
                    moves = values.get(node)[i] != values.get(target)[i];
            }
            halts.set(component[node]);
            if (moves)
                lively.set(component[node]);
        }
        halts.andNot(lively);
        return halts;
    }

    private String valueAt(BitSet halts, int signal) {
        long shared = halts.isEmpty() ? Signals.UNDEFINED : values.get(halts.nextSetBit(0))[signal];
        for (int node = halts.nextSetBit(0); node >= 0; node = halts.nextSetBit(node + 1))
            shared = values.get(node)[signal] == shared ? shared : Signals.UNDEFINED;
        return shared == Signals.TRUE ? "true" : shared == Signals.FALSE ? "false" : "either";
    }

    private void report(int[] component) {
        int[] levels = measure(component);
        BitSet telling = findTelling(levels), halts = findHalts(component, telling);
        boolean mayHalt = !halts.isEmpty() || !tool.getModelConfig().getCheckDeadlock();
        StringBuilder body = new StringBuilder();
        body.append(queue.isEmpty() ? " whole" : "").append(constrained ? " constrained" : "");
        body.append(chooses ? " chooses" : "").append(goesOn ? " goes_on" : "");
        body.append(asserts ? " asserts" : "").append(mayHalt ? "" : " never_halts");
        body.append(tool.getModelConfig().getCheckDeadlock() ? " minds_halts" : "");
        for (String fact : Narrowing.describe((Tool) tool, signals))
            body.append(" " + fact);
        for (int i = 0; i < levels.length; i++) {
            Signals.Signal signal = signals.all.get(i);
            body.append("\n" + String.join("\t", signal.gap ? "gap" : "value", "" + levels[i],
                                           telling.get(i) ? "telling" : "covered",
                                           valueAt(halts, i), oneLine(signal.instance),
                                           oneLine(signal.text)));
        }
        Launcher.report(Launcher.TOUR, "facts" + body);
    }

    private static String oneLine(String text) {
        return text.replace('\n', ' ').replace('\t', ' ');
    }
}
