package spind;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;
import tlc2.tool.Action;
import tlc2.tool.ITool;
import tlc2.tool.StateVec;
import tlc2.tool.TLCState;
import tlc2.value.IMVPerm;

/**
 * TLC takes a SYMMETRY on trust, and explores one state for all its mirror images. This tries the
 * images too: each must keep the properties, and lead to the same states up to symmetry. If all do,
 * TLC's verdict holds for every state that it left out.
 */
final class Symmetry {
    private static final long LEAST_STEPS = 20_000, STATES_PER_STEP = 10;
    private static final int MOST_IMAGES = 23; // of one state: all, for a set of four

    private final ITool tool;
    private final IMVPerm[] permutations;
    private final Set<Long> seen = new HashSet<>();
    private final ArrayDeque<TLCState> stack = new ArrayDeque<>();
    private long steps;
    private int turn;

    Symmetry(ITool tool) {
        this.tool = tool;
        permutations = tool.getSymmetryPerms();
    }

    /** Depth first, so that a part of a large spec is not just its beginning. */
    void review(long states) {
        long budget = Math.max(LEAST_STEPS, states / STATES_PER_STEP);
        StateVec initial = tool.getInitStates();
        for (int i = 0; i < initial.size(); i++)
            meet(initial.elementAt(i));
        boolean whole = permutations.length <= MOST_IMAGES;
        while (!stack.isEmpty() && steps < budget) {
            TLCState state = stack.pop();
            Set<Long> own = follow(state, true);
            whole &= own != null;
            for (int i = 0; own != null && i < Math.min(permutations.length, MOST_IMAGES); i++)
                if (!own.equals(follow(nextImage(state), false))) {
                    Launcher.report(Launcher.ASYMMETRIC, "");
                    return;
                }
        }
        if (!whole || !stack.isEmpty())
            Launcher.report(Launcher.SYMMETRY_SAMPLED, "");
    }

    private void meet(TLCState state) {
        if (tool.isInModel(state) && seen.add(state.fingerPrint()))
            stack.push(state);
    }

    private TLCState nextImage(TLCState state) {
        IMVPerm permutation = permutations[turn++ % permutations.length];
        TLCState image = state.createEmpty();
        for (var variable : state.getVals().entrySet())
            image = image.bind(variable.getKey(), variable.getValue().permute(permutation));
        return image;
    }

    /** The successors' fingerprints, or null if a property or an expression fails here. */
    private Set<Long> follow(TLCState state, boolean onward) {
        Set<Long> targets = new HashSet<>();
        try {
            for (Action invariant : tool.getInvariants())
                if (!tool.isValid(invariant, state))
                    return null;
            for (TLCState next : Tour.successors(tool, state)) {
                steps += 1 + permutations.length / 16; // a fingerprint tries each
                for (Action property : tool.getImpliedActions())
                    if (!tool.isValid(property, state, next))
                        return null;
                boolean allowed = tool.isInModel(next) && tool.isInActions(state, next);
                targets.add(allowed ? next.fingerPrint() : ~next.fingerPrint());
                if (onward && allowed)
                    meet(next);
            }
        } catch (RuntimeException failure) {
            return null;
        }
        return targets;
    }
}
