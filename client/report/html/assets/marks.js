// What the pages of a graded class say about marks. docs/marks.md gives the data.

const RELATIONS = {
  equivalent: 'equivalent to the reference',
  weaker: 'too weak: it accepts traces that the reference rejects',
  stronger: 'too strong: it rejects traces that the reference accepts',
  incomparable: 'different: each accepts traces that the other rejects',
};

function markTone({ score, max, problem }) {
  if (!isPresent(score)) return 'warn';
  if (score >= max) return 'good';
  if (score > 0) return 'part';
  if (problem) return problem === 'missing' ? 'none' : 'warn';
  return 'bad';
}

function scoreText({ score, max }) {
  return `${number(score)} / ${number(max)}`;
}

// Whether the teacher has something to decide or to mend.
function needsTeacher(mark) {
  return (
    Boolean(mark.confirm) || (!mark.override && ['undecided', 'ambiguous'].includes(mark.problem))
  );
}

function studentName(student) {
  return student.name || student.student;
}

function studentLink(student, task) {
  return `#${new URLSearchParams(task ? { student, task } : { student })}`;
}

function witnessFigure({ witness, accepted_by: acceptedBy }) {
  if (!witness) return null;
  const verdicts =
    acceptedBy === 'answer'
      ? 'the answer accepts it, but the reference rejects it'
      : 'the reference accepts it, but the answer rejects it';
  return [
    html('p.caption', html('strong', 'A trace that tells them apart:'), html('span', verdicts)),
    witnessDiagram(witness),
  ];
}
