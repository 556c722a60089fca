package spind;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import tla2sany.semantic.ASTConstants;
import tla2sany.semantic.LetInNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpArgNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.Subst;
import tla2sany.semantic.SubstInNode;
import tla2sany.semantic.SymbolNode;
import tlc2.tool.ITool;

/** The variables and the definitions that some expressions depend on. */
final class Reach {
    final Set<String> variables = new TreeSet<>(), definitions = new TreeSet<>();
    final List<SymbolNode> parameters = new ArrayList<>();
    /** The expressions that stand for those definitions, and for what an INSTANCE replaces. */
    final List<SemanticNode> wholes = new ArrayList<>();

    private final Set<Integer> seen = new HashSet<>();
    private final ITool tool;

    /** With a tool, which may be null, it follows what the configuration puts in a name's place. */
    Reach(ITool tool) {
        this.tool = tool;
    }

    void addWhole(SemanticNode node) {
        if (!(node instanceof SubstInNode))
            wholes.add(node);
        add(node);
    }

    void add(SemanticNode node) {
        if (node instanceof SubstInNode instance) {
            addWhole(instance.getBody());
            for (Subst subst : instance.getSubsts())
                if (seen.contains(subst.getOp().getUid()))
                    addWhole(subst.getExpr());
            return;
        }
        if (node instanceof LetInNode let) {
            add(let.getBody());
            return;
        }
        if (node instanceof OpApplNode call)
            follow(call.getOperator());
        else if (node instanceof OpArgNode argument)
            follow(argument.getOp());
        if (node != null && node.getChildren() != null)
            for (SemanticNode child : node.getChildren())
                add(child);
    }

    private void follow(SymbolNode symbol) {
        if (!seen.add(symbol.getUid()))
            return;
        if (tool != null && tool.lookup(symbol) instanceof OpDefNode replacement)
            follow(replacement);
        if (symbol.getKind() == ASTConstants.VariableDeclKind) {
            variables.add(symbol.getName().toString());
        } else if (symbol.getKind() == ASTConstants.FormalParamKind) {
            parameters.add(symbol);
        } else if (symbol instanceof OpDefNode definition && definition.getBody() != null) {
            definitions.add(symbol.getName().toString());
            addWhole(definition.getBody());
        }
    }
}
