package spind;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.LetInNode;
import tla2sany.semantic.LevelConstants;
import tla2sany.semantic.ModuleNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SubstInNode;
import tlc2.tool.impl.SpecProcessor;

/**
 * A hook (see Packer) for trying a property on broken specs. Once TLC has parsed the modules, it
 * describes the properties and changes one operand of the specification. The root module is the one
 * that checkers/grading/tla/loan.c writes.
 */
public final class Mutants {
    private record Change(OpApplNode of, int operand, ExprOrOpArgNode to) {}

    /** A crude change may only miscount what a property observes. */
    private final List<Change> subtle = new ArrayList<>(), crude = new ArrayList<>();
    private final Set<Integer> seen = new HashSet<>();
    private final ExprOrOpArgNode yes, no;

    public static void beforeProcessConfig(SpecProcessor self) {
        ModuleNode root = self.getRootModule();
        for (String name : Launcher.list("spind.describe")) {
            Reach reach = new Reach(null);
            reach.add(root.getOpDef(name).getBody());
            boolean temporal = root.getOpDef(name).getLevel() >= LevelConstants.ActionLevel;
            Launcher.report(Launcher.DESCRIBED, name + (temporal ? " temporal\n" : " state\n") +
                                                    String.join(" ", reach.variables) + "\n" +
                                                    String.join(" ", reach.definitions) + ".");
        }
        Integer wanted = Integer.getInteger("spind.mutant");
        if (wanted != null)
            new Mutants(root).apply(wanted);
    }

    private Mutants(ModuleNode root) {
        yes = root.getOpDef("Spind_true").getBody();
        no = root.getOpDef("Spind_false").getBody();
        for (String name : Launcher.list("spind.behaviour"))
            collect(root.getOpDef(name).getBody());
    }

    private void apply(int wanted) {
        List<Change> changes = Boolean.getBoolean("spind.crude") ? crude : subtle;
        // Only the first few are tried, and they should come from all over the spec.
        Collections.shuffle(changes, new Random(0));
        if (wanted >= changes.size())
            Launcher.exit(Launcher.NO_SUCH_MUTANT);
        Change change = changes.get(wanted);
        change.of.getArgs()[change.operand] = change.to;
    }

    private void collect(SemanticNode node) {
        if (node instanceof SubstInNode instance)
            collect(instance.getBody());
        if (node instanceof LetInNode let)
            collect(let.getBody());
        if (!(node instanceof OpApplNode call) || call.getLevel() < LevelConstants.ActionLevel ||
            !seen.add(call.getUid()))
            return;
        if (call.getOperator() instanceof OpDefNode definition)
            collect(definition.getBody());
        for (int i = 0; i < call.getArgs().length; i++) {
            consider(call, i);
            collect(call.getArgs()[i]);
        }
    }

    private void consider(OpApplNode call, int index) {
        ExprOrOpArgNode operand = call.getArgs()[index];
        boolean isGuard = operand.getLevel() < LevelConstants.ActionLevel;
        if (is(call, "=") && index == 1 && is(call.getArgs()[0], "'")) {
            crude.add(new Change(call, 1, first(call.getArgs()[0])));
        } else if (is(call, "$IfThenElse") && index == 0) {
            subtle.add(new Change(call, 0, yes));
            subtle.add(new Change(call, 0, no));
        } else if (is(call, "\\lor") || is(call, "$DisjList")) {
            if (!is(operand, "\\lor"))
                subtle.add(new Change(call, index, no));
        } else if (is(call, "\\land") || is(call, "$ConjList")) {
            if (call.getLevel() > LevelConstants.ActionLevel ? isFairness(operand)
                                                             : isGuard && !is(operand, "TRUE"))
                (isLabel(operand) ? crude : subtle).add(new Change(call, index, yes));
            if (isGuard && is(operand, "\\land"))
                for (int i = 0; i < 2; i++)
                    consider((OpApplNode)operand, i);
        }
    }

    private static boolean isFairness(SemanticNode node) {
        if (is(node, "$BoundedForall") || is(node, "\\land") || is(node, "$ConjList"))
            return isFairness(first(node));
        return is(node, "$WF") || is(node, "$SF") ||
            node instanceof OpApplNode call && call.getOperator() instanceof OpDefNode definition &&
                isFairness(definition.getBody());
    }

    /** As in `pc[self] = "wait"`. */
    private static boolean isLabel(SemanticNode guard) {
        SemanticNode left = is(guard, "=") ? first(guard) : null;
        return is(is(left, "$FcnApply") ? first(left) : left, "pc");
    }

    private static boolean is(SemanticNode node, String operator) {
        return node instanceof OpApplNode call && call.getOperator().getName().equals(operator);
    }

    private static ExprOrOpArgNode first(SemanticNode call) {
        return ((OpApplNode)call).getArgs()[0];
    }
}
