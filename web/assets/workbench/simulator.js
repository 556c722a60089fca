// One run of a Promela model, a step at a time. The address holds the `model`, its `macros`, and
// the `route` so far, of which only `at` steps count if that is given.

const RANDOM_STEPS = 100;
const LONGEST_ADDRESSED_ROUTE = 20000;

function statementParts({ process, text, file, line }) {
  return [html('strong', process), html('code', text), html('small', `${file}:${line}`)];
}

function choiceList({ choices, blocked = [] }, take, point) {
  const draw = (choice, i) =>
    button(
      [
        html('kbd', i < 9 && i + 1),
        html('span', statementParts(choice), choice.with && ['with', statementParts(choice.with)]),
      ],
      () => take(choice),
      { onmousemove: () => point(choice), onmouseleave: () => point(null) },
    );
  const waits = (statement) =>
    html(
      'div.blocked',
      html('kbd', '–'),
      html('span', statementParts(statement), html('em', sentence(statement.why))),
    );
  return html('div.rows.choices', choices.map(draw), blocked.map(waits));
}

function simulationEnd({ actual, kind, detail }) {
  const tone = { true: 'good', false: 'bad' }[actual] ?? 'warn';
  const word = actual ? 'The end' : kind;
  return html('p.ending', { role: 'status' }, badge(tone, word), html('span', sentence(detail)));
}

function printedOutput(example) {
  const text = (example?.steps ?? []).map((step) => step.output ?? '').join('');
  return text && html('div.pane', html('h4', 'Output'), html('pre.output', { tabindex: 0 }, text));
}

function simulationBody(reply, files, take, point) {
  const { counterexample: example, diagnostics = [], notes } = reply.run ?? {};
  const goesOn = reply.choices?.length > 0;
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  return [
    goesOn ? html('h3', 'Choose the next step') : simulationEnd(reply.verdict),
    goesOn ? choiceList(reply, take, point) : noteList(notesBeside(diagnostics, notes)),
    errors.map(diagnosticBlock),
    example && stepper({ ...example, ending: [] }, files, reply.verdict.kind),
    printedOutput(example),
  ];
}

function simulatedModel(bench) {
  const models = projectPaths(bench.project).filter((path) => kindOf(path).name === 'promela');
  return [address().get('model'), bench.path, models[0]].find((path) => models.includes(path));
}

function simulatorPanel(bench) {
  const nextSignal = successiveSignals(bench.signal);
  const body = html('div.simulation');
  // It keeps to the `files` that it started with. `shown` is the step that the chart is at.
  const state = { addressed: null, files: null, reply: null, shown: 0, place: null, timer: null };
  const addressed = () =>
    String(['model', 'macros', 'route', 'at'].map((key) => address().get(key)));
  const example = () => state.reply?.run?.counterexample;
  const length = () => (example()?.steps?.length ?? 0) + (example()?.omitted?.count ?? 0);
  const placeOf = (step) => step && { ...step, source: state.files[step.file] };
  const point = (choice) => bench.showPlace(placeOf(choice) ?? state.place, false);

  const draw = (reply, followed) => {
    const hadFocus = element.contains(document.activeElement);
    Object.assign(state, { reply, followed });
    fill(body, simulationBody(reply, state.files, take, point));
    const goesOn = reply.choices?.length > 0 && (isPresent(example().route) || !length());
    for (const control of [random, far]) control.disabled = !goesOn;
    back.disabled = !example() || (length() > 0 ? !example().route : !isStopped());
    const { activeElement } = document;
    if (hadFocus && (!element.contains(activeElement) || activeElement.disabled))
      element.focus({ preventScroll: true });
  };
  const travel = async (way, followed = true) => {
    const signal = nextSignal();
    const entry = simulatedModel(bench);
    element.ariaBusy = 'true';
    try {
      const macros = readJson(address().get('macros') ?? '')?.value;
      const defines = macros ?? bench.settings().defines;
      const seed = Math.floor(Math.random() * 2 ** 31);
      const request = { files: state.files, entry, defines, seed, steps: 0, ...way };
      draw(await api('simulate', request, signal), followed);
      const route = example()?.route;
      const kept = !element.matches('.edited') && route?.length < LONGEST_ADDRESSED_ROUTE;
      rewriteAddress({ model: entry, route: kept ? route : null, at: null });
      Object.assign(state, { addressed: addressed() });
    } catch (error) {
      showFailure(error, body);
    }
    if (!signal.aborted) element.removeAttribute('aria-busy');
  };
  // A step that is asked for before the last has come would start from the wrong state.
  const onward = (way) =>
    element.ariaBusy || !state.reply || travel({ route: example()?.route ?? '', ...way });
  const take = (choice) => onward({ route: `${example().route ?? ''} ${choice.route}`.trim() });
  const start = (way, followed) => {
    state.files = bench.files();
    element.classList.remove('edited');
    travel(way, followed);
  };

  // The step that an error stops is not among those shown.
  const isStopped = () => typeof state.reply?.verdict.actual !== 'boolean';
  const back = button('Undo', () => onward({ at: Math.max(length() - (isStopped() ? 0 : 1), 0) }));
  const random = button('Random step', () => onward({ steps: 1 }));
  const far = button(`Run ${RANDOM_STEPS}`, () => onward({ steps: RANDOM_STEPS }));
  const rewind = button('Go on from here', () => onward({ at: state.shown }), { class: 'onward' });
  const onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || takesText(event.target)) return;
    const choices = body.querySelectorAll('.choices button');
    (({ r: random, u: back })[event.key] ?? choices[event.key - 1])?.click();
  };
  const onplaced = ({ detail, target }) => {
    Object.assign(state, { shown: detail.number, place: placeOf(detail) });
    rewind.hidden = detail.number === length() || !example().route;
    if (!target.contains(rewind)) target.querySelector('.caption').after(rewind);
    if (element.isConnected) bench.showPlace(state.place, state.followed);
  };
  const element = html(
    'div.panel.simulator',
    { tabindex: -1, onkeydown, onplaced, onstepped: () => bench.showPlace(state.place, true) },
    html(
      'div.actions',
      random,
      far,
      back,
      button('Restart', () => start({})),
    ),
    html('p.outdated', 'You have changed the model. Restart to simulate the new one.'),
    body,
  );
  return {
    element,
    label: 'Simulator',
    offered: () => kindOf(bench.path).mode === 'promela' && Boolean(simulatedModel(bench)),
    show() {
      const unused = element.matches('.edited') && length() === 0;
      if (state.addressed === addressed() && !unused) return point(null);
      state.addressed = addressed();
      const [route, at] = ['route', 'at'].map((key) => address().get(key) ?? undefined);
      start({ route, at: at && Number(at) }, false);
    },
    noteEdit() {
      element.classList.add('edited');
      const followsAddress = state.addressed === addressed();
      if (address().has('route')) rewriteAddress({ route: null, at: null });
      if (followsAddress) state.addressed = addressed();
      clearTimeout(state.timer);
      const restart = () => element.isConnected && length() === 0 && start({}, false);
      state.timer = setTimeout(restart, kindOf(bench.path).patienceMs);
    },
  };
}
