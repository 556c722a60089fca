// One exercise's wrong answers, and a pair of similar models.

function groupsOf(exercise) {
  return (exercise.groups ?? []).map((group) => ({ exercise, group }));
}

function studentLinks(names, task) {
  return names.map((student) => [pageLink({ student, task }, {}, student), ' ']);
}

function groupRow({ exercise, group }, i) {
  return disclosure(
    'row',
    [
      html('span.badge.none', `${number(group.count)} ×`),
      html('span.name', exercise.task),
      html('span.detail', formulaText(group.formula)),
      html('span.count', group.relation),
    ],
    () => [
      fields([
        ['Reference', formulaText(exercise.formula)],
        ['Meaning', RELATIONS[group.relation]],
        ['Likely mistake', sentence(group.misconception)],
        ['Students', studentLinks(group.students, exercise.task)],
      ]),
      witnessFigure(group),
    ],
    i === 0,
  );
}

// What sets apart the answers that lost marks and are in no group of formulas.
function shortfall(mark) {
  const failed = mark.tests?.filter((test) => test.status !== 'PASS').map((test) => test.test);
  if (mark.problem) return mark.problem;
  return failed?.length ? `fails ${failed.join(', ')}` : mark.detail;
}

function exercisePage(data, exercise, kicker) {
  const index = data.exercises.indexOf(exercise);
  const grouped = new Set(groupsOf(exercise).flatMap(({ group }) => group.students));
  const short = data.students.filter((student) => markTone(student.exercises[index]) !== 'good');
  const others = groupBy(
    short.filter((student) => !grouped.has(student.student)),
    (student) => shortfall(student.exercises[index]),
  );
  const draw = ([cause, students], i) =>
    disclosure(
      'row',
      [html('span.badge.none', `${number(students.length)} ×`), html('span.name', cause)],
      () =>
        html(
          'p',
          studentLinks(
            students.map((student) => student.student),
            exercise.task,
          ),
        ),
      i === 0,
    );
  const largestFirst = [...others].sort((a, b) => b[1].length - a[1].length);
  document.title = exercise.task;
  return [
    pageHeader(kicker, exercise.task, [
      sentence(exercise.title),
      formulaText(exercise.formula),
      `${number(short.length)} of ${number(data.students.length)} short of full marks`,
    ]),
    grouped.size > 0 &&
      section('Wrong formulas', 'grouped by meaning', rowList(groupsOf(exercise), 20, groupRow)),
    others.size > 0 && section('Lost marks', 'grouped by cause', rowList(largestFirst, 20, draw)),
  ];
}

function pairPage({ task, students, share, sides }, kicker) {
  const side = (student, i) =>
    section(
      pageLink({ student, task }, {}, student),
      sides[i].file,
      listing(sides[i].text ?? '', (line) => sides[i].lines.includes(line)),
    );
  document.title = students.join(' and ');
  return [
    pageHeader(kicker, document.title, [
      task,
      `${percent(share)} alike, without the template and what most of the class shares`,
    ]),
    html('div.pair', students.map(side)),
  ];
}
