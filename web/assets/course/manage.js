// Staff's page of one assignment: who has handed in, grading, release, extensions and groups.

async function gradeHandIns(name) {
  const roster = fileField('roster', 'Roster', {
    single: true,
    accept: '.csv',
    hint: 'Optional: who should have handed in.',
  });
  const latest = checkbox("Mark each student's last hand-in, even if an earlier one was on time");
  const timeout = timeoutField();
  if (!(await ask(`Grade ${name}`, [roster, timeout, latest], 'Grade'))) return;
  const { run } = await api(assignmentPath(name, 'grade'), {
    token: newToken(),
    label: `marks of ${name}`,
    files: await readFiles(roster.files, session.limits.class_mb),
    roster: roster.files[0]?.[0],
    latest: latest.input.checked,
    timeout: timeout.seconds(),
  });
  goTo('grading', { run });
}

async function releaseMarks(name, waiting) {
  const release = (sure) => api(assignmentPath(name, 'release'), { sure });
  const effect = [
    html('p', 'Each student will see their marks and feedback as they now stand.'),
    waiting > 0 && html('p', `Not settled, and so left open: ${counted(waiting, 'mark')}.`),
  ];
  if (!(await ask(`Release the marks of ${name}?`, effect, 'Release'))) return;
  let reply = await release(false);
  if (reply.open_until) {
    const until = localTime(reply.open_until);
    const warning = html('p', `It is open until ${until}, and feedback tells what is wrong.`);
    if (!(await ask('Release before the date?', warning, 'Release all the same'))) return;
    reply = await release(true);
  }
  if (!reply.released) throw refusal('Nothing is graded yet.');
  const { run, unsettled, newer } = reply.released;
  toast(`Students now see their marks of run ${run}.`);
  if (unsettled)
    toast(`Not settled: ${counted(unsettled, 'mark')}. Settle and release again.`, 'warn');
  if (newer)
    toast(`Not graded: ${counted(newer, 'newer hand-in')}. Grade and release again.`, 'warn');
  await redrawView();
}

async function changeAssignment(name, action, body = {}) {
  await api(assignmentPath(name, action), body);
  await redrawView();
}

async function removeAssignment({ name, students }) {
  const loss =
    students > 0 ? `The work of ${counted(students, 'student')} can no longer be graded. ` : '';
  const warning = html('p', `${loss}Its graded runs stay.`);
  if (!(await ask(`Remove ${name}?`, warning, 'Remove'))) return;
  await api(assignmentPath(name, 'remove'), { sure: students > 0 });
  goTo('assignments');
}

async function reviewRubric(name) {
  const { run } = await api(assignmentPath(name, 'review'), { token: newToken() });
  goTo('trial', { name, run });
}

function stepCard(title, state, ...buttons) {
  return html('div.card.phase', html('h2', title), html('p', state), html('div.actions', buttons));
}

function stepCards(assignment, rows, book) {
  const { name, released, graded_run: run } = assignment;
  const newer = rows.filter((row) => row.last_run > run).length;
  const waiting = book ? unsettledMarks(book).length : 0;
  const needsGrading = !run || newer > 0;
  const graded = run && [
    `Graded in run ${run}`,
    newer > 0 ? `; ${counted(newer, 'student')} handed in since.` : '.',
  ];
  const primaryIf = (condition) => ({ class: condition && 'primary', disabled: !rows.length });
  return html(
    'div.phases',
    stepCard(
      '1. Grade',
      graded || `${counted(rows.length, 'student')} handed in.`,
      actionButton(
        run ? 'Grade again' : 'Grade',
        () => gradeHandIns(name),
        primaryIf(needsGrading),
      ),
      run && viewButton('grading', { run }, 'Class overview'),
    ),
    stepCard(
      '2. Settle',
      run ? `${counted(waiting, 'mark')} waiting for you.` : 'Marks that need a teacher come here.',
      waiting > 0 && viewButton('settle', { run }, 'Settle', !needsGrading),
    ),
    stepCard(
      '3. Release',
      released ? 'Students see their marks as of the last release.' : 'Students see no marks yet.',
      run &&
        actionButton(
          released ? 'Release again' : 'Release',
          () => releaseMarks(name, waiting),
          primaryIf(!released && !needsGrading && !waiting),
        ),
      released && actionButton('Hide again', () => changeAssignment(name, 'unrelease')),
    ),
  );
}

// `action` sets the term `key` to what `read` gives.
function termForm(name, { action, key, label, input, read, verb }) {
  const students = html('input', { name: 'students', list: 'students', autocapitalize: 'off' });
  students.required = input.required = true;
  const submit = () => {
    const names = students.value.split(',').map((each) => each.trim());
    return changeAssignment(name, action, { students: names.filter(isPresent), [key]: read() });
  };
  return workForm(
    [
      labelled('Students', students, 'Their user names, with commas between.'),
      labelled(label, input),
    ],
    html('button', verb),
    submit,
  );
}

function termsSection({ name, enrolments }) {
  const [due, group] = [dateInput('due'), html('input', { name: 'group' })];
  const term = (text, action, student, what) =>
    text && [
      text,
      actionButton(icon('close'), () => changeAssignment(name, action, { students: [student] }), {
        class: 'quiet',
        'aria-label': `Take away the ${what} of ${student}`,
      }),
    ];
  const row = (each) => [
    each.student,
    term(each.due && localTime(each.due), 'extend', each.student, 'extension'),
    term(each.group, 'group', each.student, 'group'),
  ];
  return section(
    'Extensions and groups',
    'a group shares its hand-ins and its latest date',
    enrolments.length > 0 && plainTable(['Student', 'Own date', 'Group'], enrolments, row),
    html(
      'div.halves',
      termForm(name, {
        action: 'extend',
        key: 'due',
        label: 'Their own date',
        input: due,
        read: () => chosenDate(due),
        verb: 'Extend',
      }),
      termForm(name, {
        action: 'group',
        key: 'group',
        label: "The group's name",
        input: group,
        read: () => group.value.trim(),
        verb: 'Put into the group',
      }),
    ),
  );
}

function handInsSection(rows, graded) {
  const row = ({ student, time, late, run, last_run: last }) => [
    graded > run ? viewLink('grading', { run: graded, student }, student) : student,
    localTime(time),
    late ? badge('warn', 'late') : badge('good', 'on time'),
    [viewLink('run', { run }, `run ${run}`), last !== run && ' and a late one'],
  ];
  const { compare } = new Intl.Collator('en', { numeric: true });
  rows.sort((a, b) => compare(a.student, b.student));
  const table = html('div');
  const show = (matches) => {
    const found = rows.filter(({ student }) => !matches || matches(searchable(student)));
    const headings = ['Student', 'Time', 'Standing', 'Public results'];
    const nobody = rows.length ? 'Nobody matches.' : 'Nobody has handed in yet.';
    fill(table, found.length ? plainTable(headings, found, row, 20) : html('p.hint', nobody));
  };
  show(null);
  const names = rows.map(({ student }) => html('option', { value: student }));
  return section(
    'Hand-ins',
    number(rows.length),
    rows.length > 20 && html('div.toolbar', searchBox('Search students', show)),
    table,
    html('datalist', { id: 'students' }, names),
  );
}

async function drawManage(main, signal) {
  const name = address().get('name');
  const assignment = await loadAssignment(name, signal);
  const [{ rows }, book] = await Promise.all([
    api(assignmentPath(name, 'handins'), null, signal),
    assignment.graded_run && api(`runs/${assignment.graded_run}/marks`, null, signal),
  ]);
  document.title = `${name} · spind`;
  fill(
    main,
    pageHeader(backToAssignments(), name, assignmentFacts(assignment), [
      viewButton('assignment', { name }, 'As students see it'),
      menu(
        ['Rubric', icon('down')],
        [
          actionButton('Look for gaps in its tests', () => reviewRubric(name)),
          viewLink('publish', { name }, 'Change it, the date or the penalty…'),
          html('hr'),
          actionButton('Remove the assignment…', () => removeAssignment(assignment)),
        ],
      ),
    ]),
    stepCards(assignment, rows, book),
    handInsSection(rows, assignment.graded_run),
    termsSection(assignment),
  );
}

addStaffView({ name: 'manage', keys: ['name'], draw: drawManage });
