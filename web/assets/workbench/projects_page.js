// Where work starts: a new file, the user's own files, an earlier project or an example.

const STARTERS = [
  ['Promela model', 'model.pml', 'Processes, channels and assertions, checked by SPIN'],
  ['TLA+ spec', 'Spec.tla', 'TLA+ or PlusCal, checked by TLC'],
  ['LTL formula', 'formula.json', 'Draw traces, and see where the formula holds'],
];

// The files are those of tasks/, and the first is shown.
const EXAMPLES = [
  ['A lost update', 'Two processes add one each. Is the sum two?', 'first/counter.pml'],
  ['Dining philosophers', 'Find the deadlock, and then break it.', 'promela/philosophers.pml'],
  [
    'A stale token',
    'A race between three processes, as a chart of their messages.',
    'promela/token_stale.pml promela/token.h',
  ],
  [
    "Peterson's algorithm",
    'A correct lock, and what fairness adds to it.',
    'promela/peterson.pml promela/peterson.json',
  ],
  ['Alternating bit', 'A protocol that survives lost messages.', 'promela/alternating_bit.pml'],
  ['Request and answer', 'What "always eventually" allows, on six traces.', 'response.json'],
  ['Traffic light', 'The order of the lights as one formula.', 'traffic_light.json'],
  ['Strong fairness', 'What is enabled again and again must happen.', 'strong_fairness.json'],
  [
    'A payment',
    'Two wallets agree, as long as nothing crashes.',
    'tla/Pay1NoCrash.tla tla/Pay1NoCrash.cfg',
  ],
  [
    'A crashing payment',
    'The coordinator fails after deciding.',
    'tla/Pay2Crash.tla tla/Pay2Crash.cfg',
  ],
  [
    'A naive standby',
    'A second coordinator takes over, and still a wallet waits.',
    'tla/Pay3NaiveStandby.tla tla/Pay3NaiveStandby.cfg',
  ],
  [
    'A fixed standby',
    'The payment that survives the crash.',
    'tla/Pay4FixedStandby.tla tla/Pay4FixedStandby.cfg',
  ],
];
const KIND_NAMES = { promela: 'Promela', tla: 'TLA+', json: 'LTL' };

// A copy that nobody has changed is as good as a new one.
function openProject(name, files, file) {
  const isSame = (path) => fileText(name, path) === files[path];
  const reused = Object.keys(files).every(isSame);
  goTo('workbench', { project: reused ? name : createProject(name, files), file });
}

async function exampleFile(path) {
  const response = await fetch(`examples/${path}`);
  if (!response.ok) throw new Error(`The server has no example ${path}.`);
  return [path.split('/').pop(), await response.text()];
}

function startCard(title, words, path, start, label) {
  const kind = kindOf(path).name;
  const tag = html('span.kind', label ?? KIND_NAMES[kind]);
  return actionButton([html('strong', title, tag), html('span', words)], start, {
    class: `card ${kind}`,
  });
}

function exampleCard([title, words, list]) {
  const paths = list.split(' ');
  return startCard(title, words, paths[0], async () => {
    const files = await Promise.all(paths.map(exampleFile));
    openProject(title, Object.fromEntries(files), files[0][0]);
  });
}

async function openOwnFiles(arrived) {
  const { folder, files } = withoutFolder(await unpackedIfAlone(arrived));
  const texts = await importFiles(files);
  const first = leadingFile(Object.keys(texts));
  if (first) openProject(folder ?? stemOf(first), texts, first);
  else if (!arrived.length) toast('That holds no files.', 'warn');
}

function projectRow(project) {
  const paths = projectPaths(project);
  const remove = async () => (await askToDeleteProject(project)) && redrawView();
  const edited = new Date(projectNotes(project).edited);
  return html(
    'div.project-row',
    html('a', { href: projectAddress(project) }, project),
    html('span.detail', paths.slice(0, 12).join(', ')),
    html(
      'span.count',
      edited.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
    ),
    iconButton('close', `Delete ${project}`, remove),
  );
}

// Comes in when the server has answered, which the rest of the page does not wait for.
function dueSection(signal) {
  const holder = html('div.due');
  const show = ({ assignments }) => {
    const due = assignments.filter(isStillToDo);
    fill(holder, due.length > 0 && section('To hand in', null, rowList(due, 3, assignmentRow)));
  };
  if (!session.staff) api('assignments', null, signal).then(show, showFailure);
  return holder;
}

function drawProjects(main, signal) {
  const projects = projectNames();
  const starter = ([title, path, words]) =>
    startCard(
      title,
      words,
      path,
      () => openProject(title, starterFiles(path), path),
      path.match(/\.\w+/)[0],
    );
  const own = html(
    'div.card.own',
    html('strong', 'Your own files'),
    html('span', 'Drop a folder, a zip or files, or choose'),
    html(
      'div.actions',
      button('Files…', () => chooseFiles(openOwnFiles)),
      button('A folder…', () => chooseFiles(openOwnFiles, { webkitdirectory: true })),
    ),
  );
  document.title = 'Projects · spind';
  fill(
    main,
    pageHeader(null, 'Write it, check it, see why', [
      'Every check tries all the runs of your model, and shows you one that goes wrong.',
    ]),
    storageWarning(signal),
    dueSection(signal),
    projects.length > 0 &&
      section('Your projects', 'kept in this browser', rowList(projects, 6, projectRow)),
    section('Start something new', null, html('div.cards', STARTERS.map(starter), own)),
    section(
      'Examples',
      'each opens as a copy of your own',
      html('div.cards', EXAMPLES.map(exampleCard)),
    ),
  );
  acceptDrops(main, openOwnFiles);
}

addView({ name: 'projects', under: 'workbench', draw: drawProjects });
