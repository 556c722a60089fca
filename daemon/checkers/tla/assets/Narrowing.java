package spind;

import java.util.ArrayList;
import java.util.List;
import tla2sany.semantic.ExprNode;
import tla2sany.semantic.SemanticNode;
import tlc2.tool.TLCState;
import tlc2.tool.impl.Tool;

/** How a VIEW or a CONSTRAINT keeps states from TLC, as facts for a Tour's report. */
final class Narrowing {
    private Narrowing() {}

    static List<String> describe(Tool tool, Signals signals) {
        List<String> facts = new ArrayList<>();
        if (tool.getViewSpec() != null) {
            Reach view = new Reach(tool);
            view.addWhole(tool.getViewSpec());
            for (var variable : TLCState.Empty.getVars())
                if (!view.variables.contains(variable.getName().toString()))
                    facts.add("hides:" + variable.getName());
            facts.add("view:" + spellStudents(view, signals));
        }
        Reach bound = new Reach(tool);
        for (ExprNode[] constraints :
             List.of(tool.getModelConstraints(), tool.getActionConstraints()))
            for (ExprNode constraint : constraints)
                bound.addWhole(constraint);
        facts.add("constraint:" + spellStudents(bound, signals));
        return facts;
    }

    private static String spellStudents(Reach reach, Signals signals) {
        StringBuilder text = new StringBuilder();
        for (SemanticNode expression : reach.wholes)
            if (!signals.isTeachers(expression))
                text.append(Signals.textOf(expression).replaceAll("\\s", "")).append(';');
        return text.toString();
    }
}
