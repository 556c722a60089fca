// Draws the tests of a trace task. The text in the editor is all the state there is: a click
// changes it, and the diagram follows. The address holds the `test`, counted from 1.

const MOST_LISTED_TESTS = 1000;
const MOST_LOOP_CHOICES = 500;

// A button over each value of a predicate. Only the one at `cursor` is a stop of the Tab key.
function traceCells(trace, layout, from, cursor, onToggle) {
  const rows = trace.rows.filter((row) => row.predicate);
  const stop = {
    row: Math.min(cursor.row, rows.length - 1),
    moment: clamp(cursor.moment, from, from + layout.count - 1),
  };
  const cell = ({ label, values }, row, moment) => {
    const element = button('', () => onToggle(row, moment), {
      class: 'cell',
      tabindex: row === stop.row && moment === stop.moment ? 0 : -1,
      'aria-label': `${label} at t=${moment}`,
      'aria-pressed': String(values[moment] === '1'),
      onfocus: () => Object.assign(cursor, { row, moment }),
    });
    Object.assign(element.style, {
      left: `${layout.left + (moment - from) * layout.cell}px`,
      top: `${TIMING.top + (row + 1) * layout.row - TIMING.row}px`,
      width: `${layout.cell}px`,
      height: `${TIMING.row}px`,
    });
    return element;
  };
  return rows.map((each, row) => range(from, from + layout.count).map((t) => cell(each, row, t)));
}

// `onToggle(name, moment)` is called for a click on a value.
function traceCanvas(onToggle) {
  const cursor = { row: 0, moment: 0 };
  let trace;
  const toggle = (row, moment) => {
    Object.assign(cursor, { row, moment });
    onToggle(trace.rows[row].label, moment);
  };
  const view = timingView((layout, from) => traceCells(trace, layout, from, cursor, toggle));
  const keepingFocus = (redraw) => {
    const hadFocus = document.activeElement.matches('.cell');
    redraw();
    if (hadFocus) view.element.querySelector('.cell[tabindex="0"]').focus({ preventScroll: true });
  };
  const onkeydown = (event) => {
    const moves = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
    const [down, right] = moves[event.key] ?? [];
    if (down === undefined || event.altKey || !event.target.matches('.cell')) return;
    event.preventDefault();
    cursor.row = Math.max(cursor.row + down, 0);
    cursor.moment = clamp(cursor.moment + right, 0, trace.length - 1);
    keepingFocus(() => view.reveal(cursor.moment));
  };
  view.element.addEventListener('keydown', onkeydown, { capture: true });
  return { ...view, draw: (next) => keepingFocus(() => view.draw((trace = next))) };
}

function traceTone(test, verdict) {
  if (!verdict) return 'none';
  return verdict.actual === test.expected ? 'good' : 'bad';
}

function traceVerdict(test, verdict, flaw) {
  if (!verdict) return [badge('none', 'No verdict'), html('span', sentence(flaw))];
  const tone = traceTone(test, verdict);
  return [
    badge(tone, tone === 'good' ? 'PASS' : 'FAIL'),
    html(
      'span',
      html('strong', verdict.actual ? 'The formula holds' : 'The formula is violated'),
      tone === 'bad' && ', against what the test expects',
      !verdict.actual && verdict.detail && [': ', sentence(verdict.detail)],
    ),
  ];
}

function loopOptions({ states }) {
  return [
    html('option', { value: 0 }, 'all is 0 for ever'),
    range(1, Math.min(states.length, MOST_LOOP_CHOICES)).map((moment) =>
      html('option', { value: moment }, `repeat from t=${moment}`),
    ),
  ];
}

// The controls of the shown test. They stay in the page, so that they keep the focus.
function traceControls(current, change, reveal) {
  const reshape = (alter) => {
    const { task, test, index } = current();
    const lasso = lassoOf(test);
    const altered = { ...lasso, ...alter(lasso.states, task) };
    change(lassoChange(index, altered));
    if (altered.states !== lasso.states) reveal(altered.states.length);
  };
  const set = (key, text) => change([[['tests', current().index, key], text]]);
  const longer = button('+ Moment', () =>
    reshape((states, task) => ({ states: [...states, blankState(task.predicates)] })),
  );
  const shorter = button('− Moment', () => reshape((states) => ({ states: states.slice(0, -1) })));
  const loop = html('select', {
    onchange: () => reshape(() => ({ loop: Number(loop.value) || null })),
  });
  const expected = html(
    'select',
    { onchange: () => set('expected', expected.value) },
    html('option', { value: 'true' }, 'holds'),
    html('option', { value: 'false' }, 'is violated'),
  );
  const name = html('input', { oninput: () => set('name', JSON.stringify(name.value)) });
  const remove = iconButton('close', 'Delete this test', () =>
    change([[['tests', current().index], null]]),
  );
  return {
    rows: [
      html('div.actions', labelled('Test', name), labelled('Expected', expected), remove),
      html('div.actions', longer, shorter, html('label', 'After the last, ', loop)),
    ],
    show(test, isOnly) {
      const lasso = lassoOf(test);
      if (document.activeElement !== name) name.value = test.name ?? '';
      expected.value = String(test.expected);
      fill(loop, loopOptions(lasso)).value = lasso.loop ?? 0;
      shorter.disabled = lasso.states.length < 2;
      remove.disabled = isOnly;
    },
  };
}

function tracePanel(bench) {
  // The `verdicts`, `reading` and `flaw` are the server's last word on the file `judged`.
  const state = { text: null, root: null, judged: null, verdicts: [], reading: null };
  const doc = () => bench.editor.documentOf(bench.path);
  const root = () => {
    const text = doc().getValue();
    if (text !== state.text) Object.assign(state, { text, root: readJson(text) });
    return state.root;
  };
  const current = () => {
    const task = drawableTask(root());
    const index = clamp(Math.floor(address().get('test')) - 1 || 0, 0, task?.tests.length - 1 || 0);
    return { task, index, test: task?.tests[index] };
  };
  const change = (changes) => {
    applyChange(doc(), changes);
    bench.readNow();
  };
  const choose = (index) => {
    bench.go({ test: index + 1 });
    const node = jsonPart(root(), ['tests', index]);
    bench.editor.scrollToLine(doc().posFromIndex(node.from).line + 1);
  };

  const code = { class: 'code', spellcheck: 'false', autocapitalize: 'off' };
  const formula = html('input', {
    ...code,
    placeholder: '[] (p -> <> q)',
    oninput: () => change([[['formula'], JSON.stringify(formula.value)]]),
  });
  const predicates = html('input', {
    ...code,
    placeholder: 'p, q',
    onchange: () => {
      const names = [...new Set(predicates.value.match(/[^\s,]+/g))];
      if (names.length) change(predicatesChange(current().task, names));
    },
  });
  const add = button([icon('plus'), 'New test'], () => {
    change(newTestChange(current().task, Boolean(jsonPart(root(), ['tests'])?.parts)));
    choose(current().task.tests.length - 1);
  });
  const canvas = traceCanvas((name, moment) =>
    change(toggleChange(current().task, current().index, moment, name)),
  );
  const controls = traceControls(current, change, canvas.reveal);
  const [reading, note, tests] = [html('p.hint'), html('p.hint'), html('div.tests')];
  const verdictLine = html('p.ending', { role: 'status' });
  const hint = html('p.hint', 'Click on a blue wave to switch its value at that moment.');
  const sheet = html('div.card', controls.rows, note, canvas.element, hint, verdictLine);
  const head = html(
    'div.actions',
    labelled('Formula', formula),
    labelled('Predicates', predicates),
  );
  const none = html('p.hint', 'Name the predicates and add a test, to draw a trace.');
  const form = html('div.drawing', head, reading, tests, none, sheet);
  const broken = html(
    'div.invitation',
    html('strong', 'This text cannot be drawn'),
    html('p', 'Mend the error that is marked in it, and the diagram comes back.'),
  );

  const drawTests = (task, index, verdictOf) => {
    const hadFocus = tests.contains(document.activeElement);
    const chip = (test, i) => {
      const tone = traceTone(test, verdictOf(test));
      const attributes = { class: tone, 'aria-current': i === index && 'true' };
      return button([sign(tone), String(test.name ?? '')], () => choose(i), attributes);
    };
    fill(tests, task.tests.slice(0, MOST_LISTED_TESTS).map(chip), add);
    if (hadFocus) tests.querySelector('[aria-current]')?.focus();
  };
  const draw = () => {
    if (!element.isConnected) return;
    const { task, index } = current();
    const test = task?.predicates.length > 0 && task.tests[index];
    [form.hidden, broken.hidden, sheet.hidden] = [!task, Boolean(task), !test];
    none.hidden = Boolean(test);
    if (!task) return;
    add.disabled = !task.predicates.length;
    const isJudged = state.judged === bench.path;
    const byName = new Map((isJudged ? state.verdicts : []).map((each) => [each.test, each]));
    const verdictOf = ({ name }) => byName.get(name);
    if (document.activeElement !== formula) formula.value = task.formula ?? '';
    if (document.activeElement !== predicates) predicates.value = task.predicates.join(', ');
    fill(reading, isJudged && state.reading && ['Read as ', formulaText(state.reading)]);
    drawTests(task, index, verdictOf);
    if (!test) return;
    fill(note, typeof test.note === 'string' && sentence(test.note));
    controls.show(test, task.tests.length === 1);
    canvas.draw(drawnTrace(task, test, verdictOf(test)?.evidence?.trace));
    if (!element.ariaBusy) fill(verdictLine, traceVerdict(test, verdictOf(test), state.flaw));
  };
  const onkeydown = (event) => {
    if (!(event.ctrlKey || event.metaKey) || takesText(event.target)) return;
    const act = { z: 'undo', Z: 'redo', y: 'redo' }[event.key];
    if (!act) return;
    event.preventDefault();
    doc()[act]();
    bench.readNow();
  };
  const element = html('div.panel.traces', { onkeydown }, form, broken);
  bench.element.addEventListener('linted', ({ detail }) => {
    const { verdicts = [], diagnostics } = detail;
    const flaw = diagnostics[0]?.message;
    Object.assign(state, { judged: bench.path, verdicts, reading: detail.reading, flaw });
    element.ariaBusy = null;
    draw();
  });
  // The verdict is greyed until the server has seen the text. Typing waits for that too.
  const redraw = () => {
    element.ariaBusy = 'true';
    if (!bench.editor.view.hasFocus()) draw();
  };
  const offered = () => kindOf(bench.path).name === 'json' && !root()?.value?.model;
  return {
    element,
    label: 'Draw traces',
    offered,
    shownTrace: () => (offered() ? Math.max(current().index, 0) : undefined),
    show() {
      bench.showPlace(null);
      redraw();
      bench.readNow();
    },
    noteEdit: redraw,
  };
}
