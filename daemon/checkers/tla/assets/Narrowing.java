package spind;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import tla2sany.semantic.ExprNode;
import tla2sany.semantic.LevelConstants;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tlc2.tool.TLCState;
import tlc2.tool.impl.Tool;

/** How a VIEW, a CONSTRAINT or a constant's value keeps states from TLC, as a Tour's facts. */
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
        for (String name : listReplacements(tool)) {
            OpDefNode definition = tool.getSpecProcessor().getRootModule().getOpDef(name);
            // Steps and states are for the student to write.
            if (definition == null || definition.getLevel() != LevelConstants.ConstantLevel)
                continue;
            Reach value = new Reach(tool);
            value.addWhole(definition.getBody());
            facts.add("replacement:" + name + ":" + spellStudents(value, signals));
        }
        return facts;
    }

    /** The names that follow a "<-" in the configuration. */
    private static Set<String> listReplacements(Tool tool) {
        List<Object> tables = new ArrayList<>(List.of(tool.getModelConfig().getOverrides()));
        Map<?, ?> byModule = tool.getModelConfig().getModOverrides();
        tables.addAll(byModule.values());
        Set<String> names = new TreeSet<>();
        for (Object table : tables)
            for (Object name : ((Map<?, ?>) table).values())
                names.add(name.toString());
        return names;
    }

    private static String spellStudents(Reach reach, Signals signals) {
        StringBuilder text = new StringBuilder();
        for (SemanticNode expression : reach.wholes)
            if (!signals.isTeachers(expression))
                text.append(Signals.textOf(expression).replaceAll("\\s", "")).append(';');
        return text.toString();
    }
}
