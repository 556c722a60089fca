// One result: a row that opens to show its evidence.

const STATUS_TONES = { PASS: 'good', FAIL: 'bad', ERROR: 'warn' };

function verdictText({ status, expected, actual, kind }) {
  if (status === 'ERROR') return `no verdict (${kind})`;
  if (expected === undefined) return kind;
  // A mark's tests leave out what follows from their status.
  const found = actual ?? (status === 'PASS') === expected;
  return `expected ${expected}, actual ${found}${kind ? ` (${kind})` : ''}`;
}

function searchSize({ states, depth, search }) {
  return search && `${counted(states, 'state')}, depth ${number(depth)}, by ${search}`;
}

function resultBody(task, result, step) {
  const evidence = result.evidence ?? {};
  const { diagnostics = [] } = evidence;
  return [
    fields([
      ['Task', sentence(task.title)],
      ['Formula', formulaText(evidence.formula ?? task.formula)],
      ['Read as', formulaText(evidence.reading ?? task.reading)],
      ['Verdict', verdictText(result)],
      ['Search', searchSize(evidence)],
      ['Note', sentence(result.note)],
      ['Remarks', noteList(notesBeside(diagnostics, evidence.notes ?? result.notes))],
    ]),
    evidence.trace?.rows.length > 0 && timingDiagram(evidence.trace),
    evidence.counterexample && stepper(evidence.counterexample, task.sources, result.kind, step),
    diagnostics.map(diagnosticBlock),
  ];
}

// `name` is what the row is called; the task's name is left out where the context gives it.
// `step` is the number of the step to open at, if not the last.
function resultRow(task, result, name, open, step) {
  const missed = result.status === 'FAIL' && result.expected === false;
  const summary = [
    badge(STATUS_TONES[result.status] ?? 'none', result.status ?? 'pending'),
    html('span.name', name),
    html(
      'span.detail',
      missed && [html('strong', 'expected a violation'), ', but '],
      sentence(result.detail),
    ),
  ];
  return disclosure(
    result.status === 'PASS' ? 'row' : 'row.trouble',
    summary,
    () => resultBody(task, result, step),
    open,
  );
}
