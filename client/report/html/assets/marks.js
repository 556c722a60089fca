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

function studentName(student) {
  return student.name || student.student;
}

// A link keeps the search and the order that hold when it is followed.
function pageLink(target, attributes, ...children) {
  const href = () => addressWith({ student: null, task: null, pair: null, ...target });
  const onclick = ({ currentTarget }) => (currentTarget.href = href());
  return html('a', { href: href(), onclick, ...attributes }, children);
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

// `marked` tells by its number whether a line stands out.
function listing(text, marked, first = 1, last = Infinity) {
  const lines = text.replace(/\n$/, '').split('\n');
  return html(
    'pre.listing',
    { tabindex: 0 },
    range(Math.max(first, 1), Math.min(last, lines.length) + 1).map((line) =>
      html(marked(line) ? 'mark' : 'span', { 'data-line': line }, lines[line - 1], '\n'),
    ),
  );
}
