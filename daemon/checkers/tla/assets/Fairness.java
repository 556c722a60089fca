package spind;

import java.util.ArrayList;
import java.util.List;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SubstInNode;
import tlc2.tool.Action;
import tlc2.tool.ITool;
import tlc2.tool.StateVec;
import tlc2.tool.TLCState;

/**
 * TLC takes whatever a specification asserts of infinite behaviours for granted. That can make any
 * liveness property true, unless it is fairness for steps that the specification allows.
 */
final class Fairness {
    private static final int DEEPEST = 100, MOST_VALUES = 10_000;

    private final ITool tool;
    private final List<Action> actions = new ArrayList<>();

    /** Reports each conjunct that is no fairness. */
    Fairness(ITool tool) {
        this.tool = tool;
        for (Action conjunct : tool.getTemporals())
            if (!collect(conjunct.pred, new Scope(tool, conjunct.con), 0))
                Launcher.report(Launcher.ASSUMED, bodyOf(conjunct.pred).getLocation().toString());
    }

    private static SemanticNode bodyOf(SemanticNode node) {
        return node instanceof SubstInNode instance ? bodyOf(instance.getBody()) : node;
    }

    private boolean collect(SemanticNode node, Scope scope, int depth) {
        if (node instanceof SubstInNode instance)
            return collect(instance.getBody(), scope.inside(instance), depth + 1);
        if (!(node instanceof OpApplNode formula) || depth > DEEPEST)
            return false;
        boolean fair = true;
        switch (formula.getOperator().getName().toString()) {
        case "$WF", "$SF":
            return actions.add(new Action(formula.getArgs()[1], scope.fixed));
        case "$BoundedForall":
            List<Scope> scopes = scope.forEachValue(formula, MOST_VALUES);
            for (int i = 0; scopes != null && i < scopes.size(); i++)
                fair &= collect(formula.getArgs()[0], scopes.get(i), depth + 1);
            return fair && scopes != null;
        case "$ConjList", "\\land":
            for (SemanticNode part : formula.getArgs())
                fair &= collect(part, scope, depth + 1);
            return fair;
        default:
            return scope.meaning(formula) instanceof OpDefNode definition &&
                definition.getBody() != null &&
                collect(definition.getBody(), scope.inside(formula), depth + 1);
        }
    }

    /** Reports, once, a fair action that can change this state but leads to no successor of it. */
    void review(TLCState state, List<TLCState> successors) {
        for (Action action : actions)
            if (isBarred(action, state, successors)) {
                Launcher.report(Launcher.BARRED, action.pred.getLocation().toString());
                actions.clear();
                return;
            }
    }

    private boolean isBarred(Action action, TLCState state, List<TLCState> successors) {
        try {
            StateVec steps = tool.getNextStates(action, state);
            boolean enabled = false;
            for (int i = 0; i < steps.size(); i++)
                enabled |= changes(state, steps.elementAt(i));
            for (int i = 0; enabled && i < successors.size(); i++)
                if (changes(state, successors.get(i)) &&
                    tool.isValid(action, state, successors.get(i)))
                    return false;
            return enabled;
        } catch (RuntimeException cannotGenerate) {
            return false;
        }
    }

    /** A fair action need not give every variable a value. */
    private static boolean changes(TLCState state, TLCState next) {
        for (var variable : state.getVals().entrySet()) {
            var value = next.lookup(variable.getKey());
            if (value != null && value.fingerPrint(0) != variable.getValue().fingerPrint(0))
                return true;
        }
        return false;
    }
}
