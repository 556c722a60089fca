// One student's marks: a page of the class report, and all of a feedback file.

function namesAfter(label, names) {
  return names?.length > 0 && `${label}: ${names.join(', ')}`;
}

function traceRemarks(traces) {
  return (
    traces &&
    noteList(
      [
        `Accepts ${traces.accepted} of ${traces.true} that should hold, ` +
          `and rejects ${traces.rejected} of ${traces.false} that should not`,
        namesAfter('Wrong on', traces.failed),
      ].filter(isPresent),
    )
  );
}

function ownTestRemarks(own) {
  return (
    (own?.count > 0 || own?.broken) &&
    noteList(
      [
        counted(own.count, 'test') +
          (own.mutants > 0
            ? `, exposing ${own.exposed} of ${counted(own.mutants, 'typical wrong formula')}`
            : ''),
        namesAfter('Failing on the answer itself', own.failing),
        namesAfter('Contradicting the reference', own.contradicting),
        ...(own.broken ?? []),
      ].filter(isPresent),
    )
  );
}

function modelTests(mark) {
  const firstTrouble = mark.tests.find((test) => test.status !== 'PASS');
  return rowList(mark.tests, 100, (test) =>
    resultRow(
      { sources: mark.sources },
      test,
      [
        test.test,
        test.required && html('span.tag', 'required'),
        test.expected === false && html('span.tag', 'expects a violation'),
        isPresent(test.points) && html('span.tag', `weight ${number(test.points)}`),
      ],
      test === firstTrouble,
    ),
  );
}

function flawedText({ place, sources }) {
  const text = sources?.[place?.file];
  const { line } = place ?? {};
  return text && listing(text, (at) => at === line, line ? line - 8 : 1, line ? line + 8 : 60);
}

function markBody(mark, exercise) {
  const { override } = mark;
  return [
    fields([
      ['Task', sentence(exercise.title)],
      ['Answer', formulaText(mark.formula)],
      ['Read as', formulaText(mark.reading)],
      ['Reference', formulaText(exercise.formula)],
      ['Assuming', formulaText(exercise.assume)],
      ['Meaning', RELATIONS[mark.relation]],
      ['Likely mistake', sentence(mark.misconception)],
      ["Teacher's traces", traceRemarks(mark.traces)],
      ['Own tests', ownTestRemarks(mark.own_tests)],
      ['Not tested for', noteList(mark.own_tests?.missed)],
      [
        'Changed',
        override && `from ${number(override.computed)} by ${override.author}: ${override.reason}`,
      ],
      ['Confirmed', mark.confirmed && `by ${mark.confirmed.author}`],
      ['Score', !override && mark.arithmetic],
      ['Remarks', noteList(mark.notes)],
      ['File', mark.file],
    ]),
    flawedText(mark),
    witnessFigure(mark),
    mark.tests?.length > 0 && mark.problem !== 'invalid' && modelTests(mark),
  ];
}

// `wanted` names an exercise to open, in place of those that lost marks.
function markSections(data, student, wanted) {
  const marks = student.exercises.map((mark, i) => ({ mark, exercise: data.exercises[i] }));
  const draw = ({ mark, exercise }) => {
    const tone = markTone(mark);
    const summary = [
      badge(tone, scoreText(mark)),
      html(
        'span.name',
        mark.task,
        mark.problem && html('span.tag', mark.problem),
        isPresent(mark.proposed)
          ? html('span.tag', `${number(mark.proposed)} proposed`)
          : mark.confirm && html('span.tag', 'to be confirmed'),
        mark.override && html('span.tag', 'set by hand'),
      ),
      html('span.detail', sentence(mark.detail)),
    ];
    const body = () => markBody(mark, exercise);
    const open = wanted ? mark.task === wanted : tone !== 'good' && tone !== 'none';
    const row = disclosure(tone === 'good' ? 'row.mark' : 'row.mark.trouble', summary, body, open);
    if (mark.task === wanted) row.firstChild.classList.add('wanted');
    return row;
  };
  const part = (title, own) =>
    own.length > 0 && section(title, number(own.length), rowList(own, 200, draw));
  return [
    part(
      'Short of full marks',
      marks.filter(({ mark }) => markTone(mark) !== 'good'),
    ),
    part(
      'Full marks',
      marks.filter(({ mark }) => markTone(mark) === 'good'),
    ),
  ];
}

function corrections({ penalty, adjustment }) {
  return [
    penalty && `Late penalty: −${number(penalty.points)} (${number(100 * penalty.share)}%)`,
    adjustment &&
      `${adjustment.points < 0 ? '−' : '+'}${number(Math.abs(adjustment.points))} ` +
        `from ${adjustment.author}: ${adjustment.reason}`,
  ].filter(isPresent);
}

function studentPage(data, student, kicker, wanted) {
  document.title = `${studentName(student)}: ${scoreText(student)}`;
  const full = student.exercises.filter((mark) => markTone(mark) === 'good').length;
  const { handin } = student;
  return [
    pageHeader(kicker, studentName(student), [
      student.student !== studentName(student) && student.student,
      student.members?.map((member) => member.name).join(', '),
      handin && `handed in ${localTime(handin.time)}`,
      student.late && 'late',
      `graded ${localTime(data.created_at)}`,
    ]),
    stateBanner(data),
    html(
      'div.tiles',
      tile(
        'plain',
        scoreText(student),
        isPresent(student.score) ? 'points' : 'points; some marks are not settled',
      ),
      tile('plain', `${full} / ${student.exercises.length}`, 'exercises with full marks'),
    ),
    noteList([...corrections(student), ...(student.notes ?? [])]),
    markSections(data, student, wanted),
  ];
}
