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
    own?.count > 0 &&
    noteList(
      [
        counted(own.count, 'test') +
          (own.mutants > 0
            ? `, exposing ${own.exposed} of ${counted(own.mutants, 'typical wrong formula')}`
            : ''),
        namesAfter('Failing on the answer itself', own.failing),
        namesAfter('Contradicting the reference', own.contradicting),
      ].filter(isPresent),
    )
  );
}

// The run's own result has the counterexample; the mark only has the verdict.
function modelTests(mark, task = { results: [] }) {
  const stored = new Map(task.results.map((result) => [result.test, result]));
  const firstTrouble = mark.tests.find((test) => test.status !== 'PASS');
  return rowList(mark.tests, 100, (test) =>
    resultRow(
      { sources: task.sources },
      { ...stored.get(test.test), ...test },
      [test.test, test.required && html('span.tag', 'required')],
      test === firstTrouble,
    ),
  );
}

function markBody(mark, exercise, task) {
  const { override } = mark;
  return [
    fields([
      ['Task', sentence(exercise.title)],
      ['Answer', formulaText(mark.formula)],
      ['Read as', formulaText(mark.reading)],
      ['Reference', formulaText(exercise.formula)],
      ['Meaning', RELATIONS[mark.relation]],
      ['Likely mistake', sentence(mark.misconception)],
      ["Teacher's traces", traceRemarks(mark.traces)],
      ['Own tests', ownTestRemarks(mark.own_tests)],
      ['Not tested for', noteList(mark.own_tests?.missed)],
      [
        'Changed',
        override && `from ${number(override.computed)} by ${override.author}: ${override.reason}`,
      ],
      ['Remarks', noteList(mark.notes)],
      ['File', mark.file],
    ]),
    witnessFigure(mark),
    mark.tests?.length > 0 && modelTests(mark, task),
  ];
}

// `wanted` names an exercise to open, in place of those that lost marks.
function markSections(data, student, wanted) {
  const tasks = new Map(data.tasks.map((task) => [task.name, task]));
  const marks = student.exercises.map((mark, i) => ({ mark, exercise: data.exercises[i] }));
  const draw = ({ mark, exercise }) => {
    const tone = markTone(mark);
    const summary = [
      badge(tone, scoreText(mark)),
      html(
        'span.name',
        mark.task,
        mark.problem && html('span.tag', mark.problem),
        mark.confirm && html('span.tag', 'to be confirmed'),
      ),
      html('span.detail', sentence(mark.detail)),
    ];
    const body = () => markBody(mark, exercise, tasks.get(`${student.student}/${mark.task}`));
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

function studentPage(data, student, kicker, wanted) {
  document.title = `${studentName(student)}: ${scoreText(student)}`;
  const full = student.exercises.filter((mark) => markTone(mark) === 'good').length;
  const { handin } = student;
  return [
    pageHeader(kicker, studentName(student), [
      student.student !== studentName(student) && student.student,
      student.email,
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
        isPresent(student.score) ? 'points' : 'points; some marks are undecided',
      ),
      tile('plain', `${full} / ${student.exercises.length}`, 'exercises with full marks'),
    ),
    noteList(student.notes),
    markSections(data, student, wanted),
  ];
}
