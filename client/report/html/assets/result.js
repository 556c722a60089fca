// One result: a row that opens to show its evidence.

const STATUS_TONES = { PASS: 'good', FAIL: 'bad', ERROR: 'warn' };

function verdictText({ status, expected, actual, kind }) {
  if (status === 'ERROR') return `no verdict (${kind})`;
  if (expected === undefined) return kind;
  return `expected ${expected}, actual ${actual}${kind ? ` (${kind})` : ''}`;
}

function resultBody(task, result) {
  const evidence = result.evidence ?? {};
  return [
    fields([
      ['Task', sentence(task.title)],
      ['Formula', formulaText(evidence.formula ?? task.formula)],
      ['Read as', formulaText(evidence.reading ?? task.reading)],
      ['Verdict', verdictText(result)],
      ['Note', sentence(result.note)],
      ['Remarks', noteList(evidence.notes ?? result.notes)],
    ]),
    evidence.trace?.rows.length > 0 && timingDiagram(evidence.trace),
    evidence.counterexample && stepper(evidence.counterexample, task.sources),
  ];
}

// `name` is what the row is called; the task's name is left out where the context gives it.
function resultRow(task, result, name, open) {
  const summary = [
    badge(STATUS_TONES[result.status] ?? 'none', result.status ?? 'pending'),
    html('span.name', name),
    html('span.detail', sentence(result.detail)),
  ];
  return disclosure(
    result.status === 'PASS' ? 'row' : 'row.trouble',
    summary,
    () => resultBody(task, result),
    open,
  );
}
