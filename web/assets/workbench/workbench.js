// The workbench: a project's files, the editor, and a panel beside it. The address holds the
// `project`, the open `file`, the `panel`, and each panel's own keys.

const SPLIT = { least: 25, most: 75, usual: 44, byKey: 3 };

// The bar between the editor and the panel, which is dragged or moved by the arrow keys.
function splitter(area) {
  const move = (wanted) => {
    const share = clamp(Math.round(wanted), SPLIT.least, SPLIT.most);
    area.style.setProperty('--split', `${share}%`);
    bar.ariaValueNow = share;
    return share;
  };
  const keep = (wanted) => store('split', String(move(wanted)));
  const bar = html('div.splitter', {
    role: 'separator',
    tabindex: 0,
    'aria-label': 'Width of the editor',
    'aria-orientation': 'vertical',
    onpointerdown: (event) => bar.setPointerCapture(event.pointerId),
    onpointermove: ({ pointerId, clientX }) => {
      const { left, width } = area.getBoundingClientRect();
      if (bar.hasPointerCapture(pointerId)) keep((100 * (clientX - left)) / width);
    },
    onkeydown: (event) => {
      const by = { ArrowLeft: -SPLIT.byKey, ArrowRight: SPLIT.byKey }[event.key];
      if (!by) return;
      event.preventDefault();
      keep(Number(bar.ariaValueNow) + by);
    },
  });
  move(Number(stored('split')) || SPLIT.usual);
  return bar;
}

// Lights up a place, whose line is that of the text `source`. If `followed`, opens its file too.
function showPlace(bench, place, followed) {
  const { file, source, failing } = place ?? {};
  const known = place?.line && bench.has(file);
  const text = known && fileText(bench.project, file);
  const line = known && (source ? lineAfterEdits(source, text, place.line) : place.line);
  bench.editor.markLine(line && file, line, failing);
  if (line && followed && file !== bench.path) {
    rewriteAddress({ file, panel: bench.panel });
    bench.openFile();
  }
  if (line && file === bench.path && !(bench.editor.view.hasFocus() && !followed))
    bench.editor.scrollToLine(line);
}

function panelTabs(bench, panels) {
  const tabs = html('nav.tabs', { 'aria-label': 'Panels' });
  const holder = html('div.holder');
  const tab = (name) => {
    // A model that is open is the one to simulate.
    const other = kindOf(bench.path).name === 'promela' && bench.path !== address().get('model');
    const fresh = other && name === 'simulator' ? { model: null, macros: null, route: null } : {};
    bench.go({ panel: name, ...fresh });
  };
  const buttons = Object.entries(panels).map(([name, { label }]) => [
    name,
    button(label, () => tab(name)),
  ]);
  fill(
    tabs,
    buttons.map(([, element]) => element),
  );
  const show = () => {
    const wanted = [address().get('panel'), 'traces', 'results'];
    bench.panel = wanted.find((name) => Object.hasOwn(panels, name) && panels[name].offered());
    for (const [name, element] of buttons) {
      element.hidden = !panels[name].offered();
      element.ariaCurrent = name === bench.panel ? 'true' : null;
    }
    const panel = panels[bench.panel];
    if (!panel.element.isConnected) fill(holder, panel.element);
    panel.show();
  };
  return { element: html('div.beside', html('header', tabs), holder), show };
}

function editorHeader(bench, check) {
  const { project } = bench;
  const { assignment, briefs = {} } = projectNotes(project);
  const name = html('h1');
  const own = html('div.actions', name, fileMenu(bench));
  const all = button('Check all', () => check(), { title: 'Every task of the project' });
  const one = button([icon('check'), 'Check'], () => check(bench.path), {
    class: 'primary',
    title: 'The tasks that use this file (Ctrl+Enter)',
  });
  const href = viewAddress('assignment', { name: assignment, project });
  const handIn = assignment && html('a.button', { href }, 'Hand in');
  const brief = html('p.exercise');
  const bar = html('header', own, html('div.actions', settingsMenu(bench), handIn, all, one));
  return {
    element: [bar, brief],
    show() {
      fill(brief, sentence(new Map(Object.entries(briefs)).get(bench.path)));
      const isTask = (path) => ['promela', 'tla', 'json'].includes(kindOf(path).name);
      name.textContent = bench.path ?? '';
      own.hidden = one.disabled = !bench.path;
      all.hidden = projectPaths(project).filter(isTask).length < 2;
    },
  };
}

function emptyProject(bench) {
  return html(
    'div.invitation',
    html('strong', 'This project has no files'),
    html('p', 'Drop files or a folder here, or'),
    button('Make a new file', () => newFile(bench)),
  );
}

function drawBench(main, project, signal) {
  // What the parts know of each other.
  const bench = {
    project,
    signal,
    element: main,
    path: undefined,
    panel: null,
    has: (path) => fileText(project, path) !== null,
    files: () => projectFiles(project),
    settings: () => projectNotes(project).settings ?? {},
    shownTrace: () => panels.traces.shownTrace(),
    showPlace: (place, followed) => showPlace(bench, place, followed),
    readNow: () => problems.readSoon(0),
    go(changes) {
      pushAddress(changes);
      route();
    },
    noteEdit() {
      problems.readSoon(kindOf(bench.path).patienceMs);
      Object.values(panels).forEach((panel) => panel.noteEdit());
    },
    takeStored() {
      bench.editor.takeStored();
      route();
      bench.noteEdit();
    },
    openFile() {
      const wanted = address().get('file');
      const path = bench.has(wanted) ? wanted : leadingFile(projectPaths(project));
      if (path !== bench.path) {
        bench.path = path;
        bench.readNow();
      }
      [bench.editor.element.hidden, empty.hidden] = [!path, Boolean(path)];
      if (path) bench.editor.open(path);
      document.title = [path, project, 'spind'].filter(isPresent).join(' · ');
      files.show();
      header.show();
    },
  };
  const route = () => {
    if (!projectNotes(project)) return redrawView();
    bench.openFile();
    beside.show();
    remember();
  };
  const revealPanel = () => beside.element.offsetLeft === 0 && beside.element.scrollIntoView();
  const check = (path) => {
    panels.results.check(kindOf(path).mode ? path : undefined).then(revealPanel);
    revealPanel();
  };
  bench.editor = createEditor(project, bench.noteEdit);
  const problems = problemsPane(bench);
  const panels = {
    traces: tracePanel(bench),
    results: checkPanel(bench),
    simulator: simulatorPanel(bench),
  };
  const [files, header, empty] = [fileList(bench), editorHeader(bench, check), emptyProject(bench)];
  const beside = panelTabs(bench, panels);
  const middle = [header.element, storageWarning(signal), bench.editor.element, empty];
  const area = html('div.split', html('div.middle', middle, problems.element));
  area.append(splitter(area), beside.element);
  fill(main, files.element, area).classList.add('bench');
  acceptDrops(main, (arrived) => addFiles(bench, arrived));

  const isHere = () => address().get('project') === project && projectNotes(project);
  const remember = () => isHere() && noteProject(project, { address: addressWith({}) });
  const onkeydown = (event) => {
    if (!(event.ctrlKey || event.metaKey) || !['Enter', 's'].includes(event.key)) return;
    event.preventDefault();
    if (bench.path && !document.querySelector('dialog')) check(bench.path);
  };
  const onstorage = ({ key }) => {
    if (!projectNotes(project)) redrawView();
    else if (key?.startsWith(`${storageKey(project).slice(0, -1)},`)) bench.takeStored();
  };
  addEventListener('hashchange', route, { signal });
  addEventListener('addressed', remember, { signal });
  addEventListener('keydown', onkeydown, { signal });
  addEventListener('storage', onstorage, { signal });
  noteProject(project, { opened: Date.now() });
  route();
}

// Without a project, it goes on where the user left off.
function drawWorkbench(main, signal) {
  const project = address().get('project');
  if (projectNotes(project)) return drawBench(main, project, signal);
  const [last] = projectNames();
  if (project) toast(`This browser has no project called ${project}.`, 'warn');
  location.replace(last && !project ? projectAddress(last) : viewAddress('projects'));
}

function projectAddress(project) {
  return projectNotes(project).address ?? viewAddress('workbench', { project });
}

addView({
  name: 'workbench',
  label: 'Workbench',
  order: 1,
  keys: ['project'],
  draw: drawWorkbench,
});
