package spind;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tla2sany.semantic.ASTConstants;
import tla2sany.semantic.ExprNode;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.LabelNode;
import tla2sany.semantic.LetInNode;
import tla2sany.semantic.LevelConstants;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SubstInNode;
import tla2sany.semantic.SymbolNode;
import tla2sany.st.Location;
import tla2sany.st.TreeNode;
import tlc2.tool.Action;
import tlc2.tool.ITool;
import tlc2.tool.TLCState;
import tlc2.util.Context;
import tlc2.util.FP64;
import tlc2.value.IValue;
import tlc2.value.impl.BoolValue;
import tlc2.value.impl.LazyValue;

/**
 * What the properties observe: each part of them that has a value in a state, once for each value
 * of the constant quantifiers around it. Only the teacher's definitions are taken apart.
 */
final class Signals {
    static final long UNDEFINED = 0, FALSE = 1, TRUE = 2;

    private static final int MOST_SIGNALS = 400, MOST_INSTANCES = 32, DEEPEST = 40;
    private static final Set<String> CONJUNCTIONS = Set.of("\\land", "$ConjList");
    private static final Set<String> CONNECTIVES =
        Set.of("\\land", "$ConjList", "\\lor", "$DisjList", "\\lnot", "=>", "\\equiv", "$Case",
               "$Pair", "$IfThenElse", "$BoundedForall", "$BoundedExists", "$Nop");
    /** Their values can be too large to list. */
    private static final Set<String> TYPES =
        Set.of("$SetOfFcns", "$SetOfRcds", "$CartesianProd", "SUBSET", "Seq");
    private static final Set<String> ORDERS =
        Set.of("\\leq", "\\geq", "<", ">", "\\subseteq", "\\supseteq");
    private static final Set<String> MEMBERSHIPS = Set.of("\\in", "\\subseteq");

    final class Signal {
        final String text, instance;
        final Signal parent; // the one that it is a part of, or null
        /** It tells whether the two sides of its comparison differ. */
        final boolean gap;
        private final OpApplNode node;
        private final Scope scope;

        private Signal(OpApplNode node, Place place, boolean gap) {
            this.node = node;
            this.gap = gap;
            text = textOf(node);
            scope = place.scope;
            instance = nameInstance(place.bindings, text);
            parent = place.parent;
            all.add(this);
        }

        /** Across several values of a quantifier: whether any is TRUE, or a hash of them all. */
        long valueIn(TLCState state) {
            long truth = UNDEFINED, hash = 0;
            try {
                for (Context context : scope.in(state)) {
                    long one = valueIn(state, context);
                    boolean isTruth = one == FALSE || one == TRUE;
                    truth = isTruth ? Math.max(truth, one) : truth;
                    hash += isTruth ? 0 : one;
                }
            } catch (RuntimeException noValues) {
                return UNDEFINED;
            }
            return truth + hash;
        }

        private long valueIn(TLCState state, Context context) {
            try {
                IValue value = tool.eval(gap ? node.getArgs()[0] : node, context, state);
                if (gap)
                    return value.equals(tool.eval(node.getArgs()[1], context, state)) ? FALSE
                                                                                      : TRUE;
                return value instanceof BoolValue truth ? (truth.val ? TRUE : FALSE)
                                                        : value.fingerPrint(FP64.New());
            } catch (RuntimeException outsideItsDomain) {
                return UNDEFINED;
            }
        }
    }

    private record Place(Scope scope, List<String> bindings, int instances, Signal parent,
                         boolean conjoined) {
        Place in(Scope inner) {
            return new Place(inner, bindings, instances, parent, conjoined);
        }

        Place below(Signal signal, boolean conjunct) {
            return new Place(scope, bindings, instances, signal, conjunct);
        }
    }

    final List<Signal> all = new ArrayList<>();
    final Reach reach;

    private final ITool tool;
    private final List<String> teachers;
    private final List<OpDefNode> entered = new ArrayList<>();

    Signals(ITool tool, List<String> teachers) {
        this.tool = tool;
        this.teachers = teachers;
        reach = new Reach(tool);
        for (Action[] properties : List.of(tool.getInvariants(), tool.getImpliedInits(),
                                           tool.getImpliedActions(), tool.getImpliedTemporals()))
            for (Action property : properties) {
                reach.add(property.pred);
                if (isTeachers(property.pred))
                    walk(property.pred, new Place(new Scope(tool, property.con),
                                                  bindingsOf(property), 1, null, false));
            }
    }

    /** TLC makes a property of each value of a quantifier around a temporal formula. */
    private static List<String> bindingsOf(Action property) {
        Reach own = new Reach(null);
        own.add(property.pred);
        List<String> bindings = new ArrayList<>();
        for (SymbolNode name : own.parameters)
            if (property.con.lookup(name) instanceof IValue value && !(value instanceof LazyValue))
                bindings.add(name.getName() + " = " + value);
        return bindings;
    }

    boolean isTeachers(SemanticNode node) {
        return node instanceof SubstInNode instance
            ? isTeachers(instance.getBody())
            : node != null && teachers.contains(node.getLocation().source());
    }

    private void walk(SemanticNode node, Place place) {
        if (node instanceof SubstInNode instance)
            walk(instance.getBody(), place.in(place.scope.inside(instance)));
        else if (node instanceof LetInNode let)
            walk(let.getBody(), place);
        else if (node instanceof LabelNode label)
            walk(label.getBody(), place);
        else if (node instanceof OpApplNode call && all.size() < MOST_SIGNALS &&
                 !isConstant(call, place))
            walkCall(call, place);
    }

    private boolean isConstant(SemanticNode node, Place place) {
        try {
            tool.eval(node, place.scope.fixed, TLCState.Empty);
            return true;
        } catch (RuntimeException needsState) {
            return false;
        }
    }

    private void walkCall(OpApplNode call, Place place) {
        String name = call.getOperator().getName().toString();
        if (call.getOperator().getKind() == ASTConstants.FormalParamKind || name.equals("$WF") ||
            name.equals("$SF") || isTypeConstraint(call, name, place))
            return;
        OpDefNode definition = place.scope.meaning(call) instanceof OpDefNode own &&
                                       isTeachers(own.getBody()) && !entered.contains(own) &&
                                       !own.getInRecursive() && entered.size() < DEEPEST
                                   ? own : null;
        Signal signal = place.parent;
        if (definition != null) {
            entered.add(definition);
            walk(definition.getBody(), place.in(place.scope.inside(call)));
            entered.remove(definition);
        } else if (call.getLevel() < LevelConstants.ActionLevel && !CONNECTIVES.contains(name) &&
                   !TYPES.contains(name)) {
            signal = new Signal(call, place, false);
            if (ORDERS.contains(name) && !isConstant(call.getArgs()[0], place) &&
                !isConstant(call.getArgs()[1], place))
                new Signal(call, place.below(signal, false), true);
        }
        Place inner = place.below(signal, CONJUNCTIONS.contains(name) ||
                                              place.conjoined && name.equals("$BoundedForall"));
        if (name.equals("$SquareAct") || name.equals("$AngleAct"))
            walk(call.getArgs()[0], inner);
        else if (Scope.quantifies(call))
            walkQuantifier(call, inner);
        else if (!name.equals("ENABLED"))
            for (SemanticNode argument : call.getArgs())
                walk(argument, inner);
    }

    /** A TypeOK names every variable, also those that another algorithm has no use for. */
    private boolean isTypeConstraint(OpApplNode call, String name, Place place) {
        return place.conjoined && MEMBERSHIPS.contains(name) &&
            isConstant(call.getArgs()[1], place) && isPartOfVariable(call.getArgs()[0]);
    }

    private static boolean isPartOfVariable(SemanticNode node) {
        if (!(node instanceof OpApplNode call))
            return false;
        String name = call.getOperator().getName().toString();
        return name.equals("$FcnApply") || name.equals("$RcdSelect")
            ? isPartOfVariable(call.getArgs()[0])
            : call.getOperator().getKind() == ASTConstants.VariableDeclKind;
    }

    private void walkQuantifier(OpApplNode quantifier, Place place) {
        for (ExprNode set : quantifier.getBdedQuantBounds())
            walk(set, place);
        List<Scope> scopes = place.scope.forEachValue(quantifier, MOST_INSTANCES / place.instances);
        SemanticNode body = quantifier.getArgs()[0];
        if (scopes == null) {
            walk(body, place.in(place.scope.acrossValues(quantifier)));
            return;
        }
        for (Scope scope : scopes) {
            List<String> bindings = new ArrayList<>(place.bindings);
            for (FormalParamNode[] names : quantifier.getBdedQuantSymbolLists())
                for (FormalParamNode bound : names)
                    bindings.add(bound.getName() + " = " + scope.fixed.lookup(bound));
            walk(body, new Place(scope, bindings, place.instances * scopes.size(), place.parent,
                                 place.conjoined));
        }
    }

    /** The bindings that the text mentions. Inside an operator it may mention none of them. */
    private static String nameInstance(List<String> bindings, String text) {
        List<String> words = List.of(text.split("\\W+")), mentioned = new ArrayList<>();
        for (String binding : bindings)
            if (words.contains(binding.substring(0, binding.indexOf(' '))))
                mentioned.add(binding);
        return String.join(", ", mentioned.isEmpty() ? bindings : mentioned);
    }

    static String textOf(SemanticNode node) {
        StringBuilder text = new StringBuilder();
        spell(node.getTreeNode(), null, text);
        return text.toString();
    }

    /** Returns the place of the last token. */
    private static Location spell(TreeNode tree, Location before, StringBuilder text) {
        TreeNode[] parts = tree.heirs();
        if (parts != null && parts.length > 0) {
            for (TreeNode part : parts)
                before = spell(part, before, text);
            return before;
        }
        if (tree.getImage().startsWith("N_"))
            return before;
        Location place = tree.getLocation();
        boolean touches = before == null || before.endLine() == place.beginLine() &&
                                                before.endColumn() + 1 == place.beginColumn();
        text.append(touches ? "" : " ").append(tree.getImage());
        return place;
    }
}
