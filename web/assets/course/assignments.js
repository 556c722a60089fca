// The list of assignments, and a student's released marks.

function studentStanding({ handins, released, due }) {
  if (released && handins.length) return badge('good', 'Marked');
  if (handins.some(({ late }) => !late)) return badge('good', 'Handed in');
  if (handins.length) return badge('warn', 'Late');
  return due && parseTime(due) < Date.now() ? badge('bad', 'Overdue') : badge('none', 'Open');
}

function isStillToDo({ handins, released, due }) {
  return !handins.length && !released && !(due && parseTime(due) < Date.now());
}

function staffStanding({ released, graded_run: graded }) {
  if (released) return badge('good', 'Released');
  return graded ? badge('part', 'Graded') : badge('none', 'Open');
}

function assignmentRow(assignment) {
  const { name, due, handins, students } = assignment;
  const last = handins.at(-1);
  const progress = session.staff
    ? `handed in by ${number(students)}`
    : last && `last hand-in ${localTime(last.time)}`;
  return html(
    'div.past.assignment',
    viewLink(
      session.staff ? 'manage' : 'assignment',
      { name },
      (session.staff ? staffStanding : studentStanding)(assignment),
      html('span.name', name),
      html('span.detail', dueText(due)),
      html('span.count', progress),
    ),
  );
}

function courseRow(course) {
  const { run } = course;
  const parts = [html('span.name', course.course), html('span.detail', `run ${run}`)];
  return html('div.past', viewLink('grading', { run }, parts, whoAndWhen(course)));
}

async function drawAssignments(main, signal) {
  const [{ assignments }, { courses }] = await Promise.all([
    api('assignments', null, signal),
    session.staff ? api('classes', null, signal) : { courses: [] },
  ]);
  const actions = session.staff && [
    viewButton('upload', {}, "Grade a platform's zip"),
    viewButton('publish', {}, 'Publish a rubric', true),
  ];
  const none = session.staff
    ? 'Publish a rubric, and students can hand in here.'
    : 'Your teacher has not published any yet.';
  fill(
    main,
    pageHeader(null, 'Assignments', [counted(assignments.length, 'assignment')], actions),
    assignments.length ? rowList(assignments, 100, assignmentRow) : html('p.empty', none),
    courses.length > 0 &&
      section('Graded from uploads', "each course's last run", rowList(courses, 20, courseRow)),
  );
}

async function drawFeedback(main, signal) {
  const name = address().get('name');
  const data = await api(assignmentPath(name, 'feedback'), null, signal);
  fill(main, studentPage(data, data.student, viewLink('assignment', { name }, `‹ ${name}`)));
}

addView({ name: 'assignments', label: 'Assignments', order: 3, draw: drawAssignments });
addView({ name: 'feedback', under: 'assignments', keys: ['name'], draw: drawFeedback });
