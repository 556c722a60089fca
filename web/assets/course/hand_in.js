// A student's page of one assignment. Its address may hold the `project` to hand in, and the `run`
// whose results it shows.

const TO_THE_SECOND = { dateStyle: 'medium', timeStyle: 'long' };

function exerciseRow(exercise, open) {
  const { task, shown } = exercise;
  const tests = shown?.tests?.length;
  const [path] = editedPaths(exercise);
  const label = `Open ${task} in the workbench`;
  return html(
    'div.brief',
    html('strong', task),
    html('span', sentence(shown?.title)),
    html(
      'small',
      html('code', answerPaths(exercise).join(', ')),
      tests > 0 && ` · ${counted(tests, 'public test')}`,
    ),
    path && actionButton('Open', () => open(path), { 'aria-label': label }),
  );
}

// A file that was never touched here should not silently undo an answer. Null if the user gives up.
async function spareEarlierAnswers(name, project, starter) {
  const earlier = await api(assignmentPath(name, 'handin'));
  const [files, undoing] = [projectFiles(project), staleFiles(project, name, starter, earlier)];
  if (!undoing.length) return files;
  const keep = checkbox('Keep what I handed in before', { checked: true });
  const warning = `${undoing.join(', ')}: unchanged in this project, but not in your last hand-in.`;
  if (!(await ask('Replace earlier answers?', [html('p', warning), keep], 'Hand in'))) return null;
  const isSent = ([path]) => !(keep.input.checked && undoing.includes(path));
  return Object.fromEntries(Object.entries(files).filter(isSent));
}

// The page repeats the call until it has an answer, so it must not be closed meanwhile.
async function sendHandIn(name, body) {
  const sending = new AbortController();
  addEventListener('beforeunload', (event) => event.preventDefault(), { signal: sending.signal });
  try {
    return await api(assignmentPath(name, 'handin'), { ...body, token: newToken() });
  } finally {
    sending.abort();
  }
}

function handInForm(name, starter, onreply) {
  const wanted = address().get('project') ?? projectFor(name);
  const projects = projectNames();
  const project = html(
    'select',
    { name: 'project' },
    projects.map((each) => html('option', { value: each, selected: each === wanted }, each)),
  );
  const fromProject = labelled('Project', project, 'All its files, as they are now.');
  const fromDisk = fileField('work', 'Your files', {
    hint: 'A zip will do. Your earlier answers to the other exercises stay.',
  });
  const showSource = (source) => {
    fromProject.hidden = source !== 'project';
    fromDisk.hidden = source === 'project';
  };
  const sources = [
    ['project', 'From the workbench'],
    ['disk', 'From this computer'],
  ];
  const first = projects.includes(wanted) ? 'project' : 'disk';
  showSource(first);
  const afresh = checkbox('Keep nothing of my last hand-in', { name: 'afresh' });
  const gather = (isTrial) => {
    if (!fromDisk.hidden && !fromDisk.files.length) throw refusal('Choose your files first.');
    if (!fromDisk.hidden) return readFiles(fromDisk.files, session.limits.upload_mb);
    if (isTrial || afresh.input.checked) return projectFiles(project.value);
    return spareEarlierAnswers(name, project.value, starter);
  };
  const submit = async (pressed) => {
    const body = { dry_run: pressed === 'try', afresh: afresh.input.checked };
    const files = await gather(body.dry_run);
    if (!files) return;
    const reply = await sendHandIn(name, { ...body, files });
    if (reply.receipt) noteHandedIn(project.value, files);
    await onreply(reply);
  };
  return workForm(
    [
      projects.length > 0 && choice('Source', sources, showSource, first),
      fromProject,
      fromDisk,
      afresh,
    ],
    [
      html('button.primary', 'Hand in'),
      html('button', { value: 'try' }, 'Only run the public tests'),
    ],
    submit,
  );
}

function handInContents({ answers = [], problems = [], other_files: others, left_out: left = [] }) {
  const counts = ({ task, file, earlier }) =>
    `${task}: \`${file}\`${earlier ? ', kept from the last hand-in' : ''}`;
  const warnings = [
    ...problems.map(({ task, problem, detail }) => `${task}: ${problem}: ${detail}`),
    ...left.map(({ file, detail }) => `Not kept: ${file}: ${detail}`),
  ];
  return [
    ['What counts', noteList(answers.map(counts))],
    ['Also kept', others?.join(', ')],
    ['To mend', warnings.length > 0 && html('div.mend', noteList(warnings))],
  ];
}

// `reply` is what the hand-in was answered with, if it was made on this page.
function receiptCard(receipt, reply = {}) {
  const [tone, text] = !receipt
    ? ['none', 'A trial: nothing was handed in']
    : [receipt.late ? 'warn' : 'good', receipt.late ? 'Handed in late' : 'Handed in'];
  return html(
    `div.card.receipt.${tone}`,
    { tabindex: -1 },
    html('h2', sign(tone), text),
    fields([
      ['Time', receipt && parseTime(receipt.time).toLocaleString(undefined, TO_THE_SECOND)],
      ['Receipt', receipt && `run ${receipt.run}`],
      ['Hash', receipt && html('code', receipt.hash)],
      ...handInContents(reply),
    ]),
  );
}

// A template's tests are the public ones, so each of their results would stand twice.
function withoutRepeats(page) {
  const keyOf = (name, { test, status, detail }) => JSON.stringify([name, test, status, detail]);
  const all = new Set(runEntries(page).entries.map(({ task, result }) => keyOf(task.name, result)));
  const own = ({ name, results }) =>
    results.filter((it) => !all.has(keyOf(`${name} (public)`, it)));
  return { tasks: page.tasks.map((task) => ({ ...task, results: own(task) })) };
}

async function showPublicResults(container, run, signal) {
  const { page } = await followRun(run, container, signal, true);
  const { entries, counts } = runEntries(withoutRepeats(page));
  const isPass = ({ result }) => result.status === 'PASS';
  const ordered = [...entries.filter((entry) => !isPass(entry)), ...entries.filter(isPass)];
  const draw = (entry, i) =>
    resultRow(entry.task, entry.result, entryLabel(entry), i === 0 && !isPass(entry));
  fill(
    container,
    stateBanner(page),
    entries.length
      ? section(
          'Public tests and your own',
          `${runHeadline(page, counts, entries.length)}. Hidden tests may count too.`,
          rowList(ordered, 50, draw),
        )
      : html('p.hint', 'These answers have no public tests.'),
  );
}

function receiptsSection({ name, handins }) {
  const row = ({ run, time, late, hash }) => [
    viewLink('assignment', { name, run }, localTime(time)),
    late ? badge('warn', 'late') : badge('good', 'on time'),
    html('code', { title: hash }, hash.slice(0, 12)),
  ];
  return (
    handins.length > 0 &&
    section(
      'Your hand-ins',
      'the last one on time counts',
      plainTable(['Time', 'Standing', 'Hash'], [...handins].reverse(), row),
    )
  );
}

async function drawAssignment(main, signal) {
  const name = address().get('name');
  const [assignment, published] = await Promise.all([
    loadAssignment(name, signal),
    api(assignmentPath(name), null, signal),
  ]);
  const open = (file) => openAssignment(name, published, file);
  const exercises = rowList(published.exercises, 50, (exercise) => exerciseRow(exercise, open));
  const [outcome, receipts] = [html('div.handed'), html('div', receiptsSection(assignment))];
  const nextSignal = successiveSignals(signal);
  const showOutcome = (run, receipt, reply) => {
    const results = html('div');
    fill(outcome, (receipt || reply) && receiptCard(receipt, reply), results);
    showPublicResults(results, run, nextSignal()).catch((error) => showFailure(error, results));
  };
  const onreply = async (reply) => {
    if (signal.aborted) return reply.receipt && toast(`${name} is handed in.`);
    rewriteAddress({ run: reply.run });
    showOutcome(reply.run, reply.receipt, reply);
    outcome.firstChild.focus();
    fill(receipts, receiptsSection(await loadAssignment(name, signal)));
  };
  const isMarked = assignment.released && assignment.handins.length > 0;
  document.title = `${name} · spind`;
  fill(
    main,
    pageHeader(backToAssignments(), name, assignmentFacts(assignment), [
      downloadLink('a.button', assignmentPath(name, 'starter'), icon('download'), 'Files'),
      actionButton('Open in the workbench', () => open(), {
        class: !isMarked && !assignment.handins.length && 'primary',
      }),
      isMarked && viewButton('feedback', { name }, 'Your marks', true),
    ]),
    html(
      'div.halves',
      section('Exercises', number(published.exercises.length), exercises),
      section('Hand in', null, handInForm(name, startingFiles(published), onreply)),
    ),
    outcome,
    receipts,
  );
  const run = Number(address().get('run'));
  const receipt = assignment.handins.find((each) => each.run === run);
  if (run) showOutcome(run, receipt);
}

addView({ name: 'assignment', under: 'assignments', keys: ['name', 'run'], draw: drawAssignment });
