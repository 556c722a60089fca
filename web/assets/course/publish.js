// Staff publish a rubric, and see how it fared in its trial.

const RUBRIC_HINT = 'A folder or zip with a task file for each exercise: its answer and tests.';

// Without a `name` in the address it makes a new assignment.
function drawPublish(main) {
  const known = address().get('name');
  const name = html('input', { name: 'name', required: true, value: known, readonly: !!known });
  const due = dateInput('due');
  const penalty = html('input', { name: 'penalty', type: 'number', min: 0, max: 100, step: 'any' });
  const rubric = fileField('rubric', 'Rubric', {
    hint: known ? 'If empty, it stays as it is.' : RUBRIC_HINT,
    unpacks: true,
    onchange: () => (name.value ||= rubric.folder ?? ''),
  });
  const submit = async () => {
    const chosen = name.value.trim();
    if (!known && !rubric.files.length) throw refusal("Choose the rubric's files first.");
    const { assignments } = await api('assignments');
    const replaces = !known && assignments.some((each) => each.name === chosen);
    const warning = html('p', 'It is published already. Its hand-ins stay.');
    if (replaces && !(await ask(`Replace the rubric of ${chosen}?`, warning, 'Replace'))) return;
    const { run } = await api(assignmentPath(chosen), {
      token: newToken(),
      files: await readFiles(rubric.files, session.limits.class_mb),
      due: chosenDate(due),
      late_penalty: penalty.value ? Number(penalty.value) : null,
    });
    goTo('trial', { name: chosen, run, published: 1 });
  };
  const unchanged = known && 'If empty, it stays as it is.';
  fill(
    main,
    pageHeader(backToAssignments(), known ? `Change ${known}` : 'Publish a rubric', [
      'It is published only if each reference passes its tests.',
    ]),
    workForm(
      [
        rubric,
        labelled('Name', name),
        labelled('Due', due, unchanged || 'In your time zone. May be left empty.'),
        labelled('Late penalty', penalty, unchanged || 'Per cent for each day begun.'),
      ],
      html('button.primary', 'Publish'),
      submit,
    ),
  );
}

function survivorNotes({ survivors = [] }) {
  return noteList(
    survivors.map(({ formula, misconception }) => `\`${formula}\`: ${misconception}`),
  );
}

// `given` is what students get of it, if it was just published.
function trialRow(exercise, given) {
  const { task, kind, flaws = [], notes = [], survivors, mutants, proposals = [] } = exercise;
  const tone = flaws.length ? 'bad' : notes.length || survivors?.length ? 'warn' : 'good';
  const passes = { open: 'open, so it has no reference', manual: 'marked by hand' };
  const caught =
    survivors && `, which catch ${mutants - survivors.length} of ${mutants} typical wrong formulas`;
  const summary = [
    badge(tone, flaws.length ? 'refused' : 'sound'),
    html('span.name', task),
    html(
      'span.detail',
      flaws.length
        ? sentence(flaws[0])
        : [passes[kind] ?? 'the reference passes its tests', caught],
    ),
  ];
  const tests = proposals.map((test) => JSON.stringify(test)).join(',\n');
  const body = () =>
    fields([
      ['Kind', kind],
      ['Flaws', noteList(flaws)],
      ['Remarks', noteList(notes)],
      ['Not caught', survivorNotes(exercise)],
      ['Tests to add', tests && listing(tests, () => false)],
      ['Students read', sentence(given?.shown.title)],
      ['Public tests', given?.shown.tests?.map((test) => test.name).join(', ')],
      ['Your files that they get', given?.files?.join(', ')],
      ['Their templates', given?.templates?.join(', ')],
    ]);
  return disclosure('row', summary, body, tone !== 'good' || Boolean(given));
}

function trialRows({ exercises, publication }) {
  return rowList(exercises, 100, (exercise, i) => trialRow(exercise, publication?.public[i]));
}

async function drawTrial(main, signal) {
  const [name, run, published] = ['name', 'run', 'published'].map((key) => address().get(key));
  const { state } = await followRun(encodeURIComponent(run), main, signal);
  if (state !== 'done') throw refusal('The trial was cancelled, so nothing has changed.');
  const query = queryString({ published: published && name });
  const trial = await api(`runs/${encodeURIComponent(run)}/trial?${query}`, null, signal);
  const title = !trial.sound
    ? 'The rubric is refused'
    : published
      ? `${name} is published`
      : `The rubric of ${name} is sound`;
  const next =
    published && !trial.sound
      ? viewButton('publish', {}, 'Publish again', true)
      : viewButton('manage', { name }, 'Go to the assignment', true);
  const facts = [
    trial.publication && "Students get each exercise's name, and only what is listed.",
  ];
  fill(
    main,
    pageHeader(backToAssignments(), title, facts, next),
    trial.publication?.notes.map((message) => failureBanner({ message })),
    trialRows(trial),
  );
}

addStaffView({ name: 'publish', keys: ['name'], draw: drawPublish });
addStaffView({ name: 'trial', keys: ['run'], draw: drawTrial });
