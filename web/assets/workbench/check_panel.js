// Check: the settings, the run and its results. The address holds the `run`, `result` and `step`.

function settingsMenu(bench) {
  const settings = bench.settings();
  const save = (changes) => {
    noteProject(bench.project, {
      settings: { ...bench.settings(), ...changes },
      edited: Date.now(),
    });
    mark();
    bench.noteEdit();
  };
  const tick = (key, label) => {
    const onchange = ({ target }) => save({ [key]: target.checked || undefined });
    return html(
      'label',
      html('input', { type: 'checkbox', checked: settings[key], onchange }),
      label,
    );
  };
  const defines = html(
    'textarea',
    { rows: 2, placeholder: 'N=2,3,4', spellcheck: 'false' },
    settings.defines?.join('\n'),
  );
  defines.addEventListener('input', () =>
    save({ defines: defines.value.match(/\S.*/g) ?? undefined }),
  );
  const timeout = html('input', {
    type: 'number',
    min: 1,
    placeholder: 'The server’s own',
    value: settings.timeout,
    oninput: ({ target }) => save({ timeout: target.valueAsNumber || undefined }),
  });
  const parts = menu(
    icon('sliders'),
    html(
      'div.settings',
      labelled(
        'Parameters',
        defines,
        'As `-D`: a macro or constant on each line. A list checks each value.',
      ),
      labelled('Time limit', timeout, 'As `--timeout`, in CPU seconds.'),
      tick('fair', sentence(' Weak fairness, as `--fair`')),
      tick('no_cache', ' Check again what is unchanged'),
    ),
    { class: 'quiet', 'aria-label': 'Settings', title: 'Settings' },
  );
  const mark = () => parts[0].classList.toggle('set', Object.keys(bench.settings()).length > 0);
  mark();
  return parts;
}

function checkInvitation() {
  return html(
    'div.invitation',
    html('strong', 'Nothing is checked yet'),
    html('p', 'Check tries every run of the model, and shows one that goes wrong.'),
    html('p', 'Press ', html('kbd', 'Ctrl'), ' ', html('kbd', 'Enter'), ' at any time.'),
  );
}

function checkHeadline(data, counts, total) {
  const tone = counts.FAIL ? 'bad' : counts.ERROR || data.state !== 'done' ? 'warn' : 'good';
  return html(
    `div.outcome.${tone}`,
    html('h2', { role: 'status' }, sign(tone), runHeadline(data, counts, total)),
    viewLink('run', { run: data.run }, `Run ${data.run}`),
  );
}

function simulateFrom(bench, { model, defines, route }, at) {
  const macros = defines && JSON.stringify(defines);
  bench.go({ panel: 'simulator', model, macros, route, at: String(at) });
}

// A row whose stepper moves the editor, and leads to the simulator.
function benchRow(bench, entry, open, wanted, onPlace) {
  const { task, result } = entry;
  const row = entryRow(entry, entryLabel(entry), open, wanted);
  const example = result.evidence?.counterexample;
  let step = null;
  const onward = button('Simulate from here', () => simulateFrom(bench, example, step), {
    class: 'onward',
  });
  row.addEventListener('placed', ({ detail, target }) => {
    step = detail.number;
    if (example.route && !onward.isConnected) target.querySelector('.caption').after(onward);
    onPlace({ ...detail, source: task.sources?.[detail.file] });
  });
  row.addEventListener('toggle', () => {
    if (!row.open) onPlace(null);
    else if (!example && result.status !== 'PASS') onPlace({ ...result.evidence, failing: true });
  });
  return row;
}

function checkResults(bench, data, onPlace) {
  const { entries, counts } = runEntries(data);
  const wanted = wantedEntry(entries);
  const passes = ({ result }) => result.status === 'PASS';
  const ordered = [...entries].sort((a, b) => passes(a) - passes(b));
  const opens = (entry, i) => i === 0 && (!passes(entry) || entries.length === 1);
  const draw = (entry, i) => benchRow(bench, entry, opens(entry, i), wanted, onPlace);
  return [
    checkHeadline(data, counts, entries.length),
    html('p.outdated', 'You have changed the project since this check.'),
    stateBanner(data),
    rowListTo(ordered.indexOf(wanted.entry), ordered, 50, draw),
    leftOutSection(data.left_out),
  ];
}

function checkPanel(bench) {
  const nextSignal = successiveSignals(bench.signal);
  const element = html('div.panel.results');
  // `followed` says whether the editor goes where the stepper points: not while the user types,
  // and not to another file than a reloaded address names.
  const state = {
    run: undefined,
    page: null,
    row: null,
    going: false,
    followed: false,
    place: null,
  };
  const onPlace = (place) => {
    state.place = place;
    if (element.isConnected) bench.showPlace(place, state.followed);
  };
  for (const type of ['click', 'keydown', 'input'])
    element.addEventListener(type, () => (state.followed = true), { capture: true });
  element.addEventListener('stepped', () => bench.showPlace(state.place, true));
  const markOutdated = () => {
    const { run, checked, edited } = projectNotes(bench.project);
    element.classList.toggle('edited', String(run) !== state.run || edited > checked);
  };
  const addressedRow = () => String([address().get('result'), address().get('step')]);
  addEventListener('addressed', () => (state.row = addressedRow()), { signal: bench.signal });
  const draw = (page) => {
    Object.assign(state, { page, going: false, row: addressedRow() });
    fill(element, page?.tasks ? checkResults(bench, page, onPlace) : checkInvitation());
    markOutdated();
  };
  const load = async (run, signal) => {
    Object.assign(state, { run, going: true, page: null });
    draw((await followRun(run, element, signal, true)).page);
  };
  const work = async (job) => {
    const signal = nextSignal();
    element.ariaBusy = 'true';
    onPlace(null);
    await job(signal).catch((error) => showFailure(error, element));
    if (!signal.aborted) element.removeAttribute('aria-busy');
  };
  const submit = async (focus, signal) => {
    const cancel = (run) => api(`runs/${run}/cancel`, {}).catch(showFailure);
    if (state.going) cancel(state.run);
    const checked = Date.now();
    const request = { ...bench.settings(), files: bench.files(), focus, label: bench.project };
    const { run } = await api('runs', { ...request, token: newToken() }, bench.signal);
    // Check was pressed again meanwhile.
    if (signal.aborted) return cancel(run);
    noteProject(bench.project, { run, checked });
    rewriteAddress({ run, result: null, step: null });
    await load(String(run), signal);
  };
  return {
    element,
    label: 'Results',
    offered: () => true,
    show() {
      const run = address().get('run');
      if (run === state.run) {
        if (state.page && state.row !== addressedRow()) draw(state.page);
        return bench.showPlace(state.place, false);
      }
      Object.assign(state, { run, going: false, followed: false });
      work(async (signal) => (/^\d+$/.test(run) ? load(run, signal) : draw(null)));
    },
    noteEdit() {
      state.followed = false;
      markOutdated();
    },
    // With a `focus`, only the tasks that use that file.
    check(focus) {
      bench.go({ panel: 'results' });
      state.followed = true;
      return work((signal) => submit(focus, signal));
    },
  };
}
