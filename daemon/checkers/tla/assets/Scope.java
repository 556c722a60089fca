package spind;

import java.util.ArrayList;
import java.util.List;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.Subst;
import tla2sany.semantic.SubstInNode;
import tlc2.tool.IContextEnumerator;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;
import tlc2.util.Context;

/** What the names in a subexpression stand for. Below a quantifier, it can depend on the state. */
final class Scope {
    private final ITool tool;
    private final Scope outer; // null unless it depends on the state
    private final SemanticNode entered;
    /** Without the names that depend on the state. */
    final Context fixed;

    private TLCState lastState;
    private List<Context> lastContexts;

    Scope(ITool tool, Context context) {
        this(tool, null, null, context);
    }

    private Scope(ITool tool, Scope outer, SemanticNode entered, Context fixed) {
        this.tool = tool;
        this.outer = outer;
        this.entered = entered;
        this.fixed = fixed;
    }

    static boolean quantifies(OpApplNode node) {
        return node.getBdedQuantBounds() != null && node.getBdedQuantBounds().length > 0;
    }

    /** What the node's operator stands for: a definition, a value, or the operator itself. */
    Object meaning(OpApplNode node) {
        return tool.lookup(node.getOperator(), fixed, false);
    }

    /** The scope of the body of an instance's definition, or of an operator that is applied. */
    Scope inside(SemanticNode node) {
        return new Scope(tool, outer == null ? null : this, node, enter(node, fixed));
    }

    /** One scope for all values of a quantifier. */
    Scope acrossValues(OpApplNode quantifier) {
        return new Scope(tool, this, quantifier, fixed);
    }

    /** A scope for each value of a quantifier; null unless they are constant and at most `most`. */
    List<Scope> forEachValue(OpApplNode quantifier, int most) {
        List<Scope> scopes = new ArrayList<>();
        if (outer != null)
            return null;
        try {
            IContextEnumerator values = values(quantifier, fixed, TLCState.Empty);
            for (Context one; scopes.size() <= most && (one = values.nextElement()) != null;)
                scopes.add(new Scope(tool, one));
        } catch (RuntimeException needsState) {
            return null;
        }
        return scopes.size() <= most ? scopes : null;
    }

    List<Context> in(TLCState state) {
        if (outer == null)
            return List.of(fixed);
        if (state == lastState)
            return lastContexts;
        List<Context> contexts = new ArrayList<>();
        for (Context context : outer.in(state))
            if (entered instanceof OpApplNode node && quantifies(node)) {
                IContextEnumerator values = values(node, context, state);
                for (Context one; (one = values.nextElement()) != null;)
                    contexts.add(one);
            } else {
                contexts.add(enter(entered, context));
            }
        lastState = state;
        return lastContexts = contexts;
    }

    private IContextEnumerator values(OpApplNode quantifier, Context context, TLCState state) {
        return tool.contexts(quantifier, context, state, TLCState.Empty, 0);
    }

    private Context enter(SemanticNode node, Context context) {
        if (node instanceof OpApplNode call)
            return tool.getOpContext((OpDefNode)tool.lookup(call.getOperator(), context, false),
                                     call.getArgs(), context, false);
        Context inner = context;
        for (Subst subst : ((SubstInNode)node).getSubsts())
            inner = inner.cons(subst.getOp(), tool.getVal(subst.getExpr(), context, false));
        return inner;
    }
}
