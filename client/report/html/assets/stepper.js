// Steps through a counterexample: the chart, beside the source and the state of the current step.

const SOURCE_WINDOW = 400;

function scrollWithin(pane, element) {
  const top = element.offsetTop;
  const margin = Math.min(2.5 * element.offsetHeight, pane.clientHeight / 3);
  pane.scrollTop = clamp(
    pane.scrollTop,
    top + element.offsetHeight + margin - pane.clientHeight,
    top - margin,
  );
}

function sourcePane(sources) {
  const files = new Map(
    Object.entries(sources).map(([name, text]) => [name, text.trimEnd().split('\n')]),
  );
  const title = html('h4');
  const pane = html('div.source', { tabindex: 0 });
  let drawn = {};
  const show = ({ file, line }) => {
    pane.querySelector('.current')?.classList.remove('current');
    const name = files.has(file) ? file : (drawn.name ?? files.keys().next().value);
    const lines = files.get(name);
    const here = name === file && line >= 1 && line <= lines.length;
    if (
      name !== drawn.name ||
      (here && (line <= drawn.first || line > drawn.first + SOURCE_WINDOW))
    ) {
      const first = clamp((here ? line : 0) - SOURCE_WINDOW / 2, 0, lines.length - SOURCE_WINDOW);
      drawn = { name, first };
      fill(
        pane,
        lines
          .slice(first, first + SOURCE_WINDOW)
          .map((text, i) => html('div', html('span.line-number', first + i + 1), text)),
      );
    }
    title.textContent = here ? `${name}:${line}` : name;
    if (!here) return;
    const current = pane.children[line - 1 - drawn.first];
    current.classList.add('current');
    scrollWithin(pane, current);
  };
  return { element: html('div.pane.code.screen', title, pane), show };
}

function stepCaption(index, position) {
  const step = index.steps[position];
  const messages = (step.messages ?? []).map(
    (message) => `${message.sent ? 'sends' : 'receives'} ${messageLabel(message)}`,
  );
  const remarks = [
    ...messages,
    step.output && `prints ${step.output}`,
    position >= index.cycle && '↻ in the cycle',
  ];
  return [
    html('strong', index.names[index.laneOf.get(step.process)]),
    html('code', step.text),
    position === index.failing && badge('bad', index.failure),
    remarks.filter(isPresent).map((remark) => html('span', remark)),
  ];
}

function endingLines(example, index) {
  const forEver = example.stutter
    ? '↻ The last state repeats for ever.'
    : index.cycle <= index.last &&
      `↻ Steps ${index.numberOf(index.cycle)} to ${index.numberOf(index.last)} repeat for ever.`;
  return noteList([forEver, ...(example.ending ?? [])].filter(isPresent));
}

function stepperKeys(moves) {
  const keys = {
    ArrowLeft: moves.back,
    ArrowUp: moves.back,
    ArrowRight: moves.next,
    ArrowDown: moves.next,
    Home: moves.start,
    End: moves.end,
  };
  return (event) => {
    const ownsKeys = event.target.matches('input:not([type=checkbox]), .source, .state');
    if (!keys[event.key] || ownsKeys || event.altKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]();
  };
}

// `moves` has start, back, next, end and go.
function stepperControls(index, moves, onOnlyMessages) {
  // Otherwise Back and a reload fill in what some other stepper held.
  const autocomplete = 'off';
  const typed = html('input.position', {
    type: 'number',
    'aria-label': 'Step',
    autocomplete,
    onchange: (event) => moves.go(index.positionOf(Math.round(event.target.value))),
  });
  const oninput = (event) => moves.go(event.target.valueAsNumber);
  const slider = html('input', {
    type: 'range',
    max: index.last,
    'aria-label': 'Position',
    autocomplete,
    oninput,
  });
  const onchange = (event) => onOnlyMessages(event.target.checked);
  const hasMessages = index.steps.some((step) => step.messages?.length);
  const element = html(
    'div.controls.screen',
    button('Start', moves.start),
    button('‹ Back', moves.back),
    button('Next ›', moves.next),
    button('End', moves.end),
    html('span', 'Step ', typed, ` of ${number(index.numberOf(index.last))}`),
    slider,
    hasMessages &&
      html('label', html('input', { type: 'checkbox', autocomplete, onchange }), ' Messages only'),
  );
  const show = (position) => {
    slider.value = position;
    typed.value = index.numberOf(position);
  };
  return { element, show };
}

// What the last step is to blame for. In a run that never ends, no single step is.
function failureLabel(example, kind) {
  if (kind === 'deadlock') return 'then nothing can move';
  if (isPresent(example.cycle) || example.stutter) return null;
  if (['ltl', 'never', 'invariant', 'trace'].includes(kind)) return 'violated here';
  if (kind === 'runtime') return 'then the error stops the run';
  if (kind !== 'assertion' && kind !== 'index') return null;
  // TLC's behaviour ends before the action whose assertion fails.
  return example.processes?.length ? 'fails here' : 'the next step fails';
}

// It opens at step number `first`, or else at the last, where the trouble shows. Each move by the
// reader is a 'stepped' event with the step's number. Each step that it shows is a 'placed' event
// with its `file`, `line` and `number`, and whether it is `failing`.
function stepper(example, sources = {}, kind, first) {
  const failure = failureLabel(example, kind);
  const index = indexSteps(example, failure);
  let position = Number.isInteger(first) ? index.positionOf(first) : index.last;
  const show = (wanted) => {
    position = clamp(wanted, 0, index.last);
    figure.classList.toggle('at-failure', position === index.failing);
    fill(caption, stepCaption(index, position));
    controls.show(position);
    chart.select(position);
    if (source) source.show(index.steps[position]);
    if (state) state.show(position);
    const { file, line } = index.steps[position];
    const failing = position === index.failing;
    announce(figure, 'placed', { file, line, failing, number: index.numberOf(position) });
  };
  const go = (wanted) => {
    show(wanted);
    announce(figure, 'stepped', index.numberOf(position));
  };
  const move = (by) => {
    let next = position + by;
    while (next > 0 && next < index.last && !chart.hasRow(next)) next += by;
    go(next > index.last ? index.cycle : next);
  };
  const moves = {
    go,
    start: () => go(0),
    back: () => move(-1),
    next: () => move(1),
    end: () => go(index.last),
  };
  const histories = variableHistories(example, index.steps);
  const source = Object.keys(sources).length > 0 && sourcePane(sources);
  const state = histories.size > 0 && statePane(index, histories, sources);
  const chart = sequenceChart(index, go);
  const controls = stepperControls(index, moves, chart.showOnlyMessages);
  const caption = html('p.caption', { 'aria-live': 'polite' });
  const side = (source || state) && html('div.side', source.element, state.element);
  const panes = html('div.panes', html('div', chart.elements, endingLines(example, index)), side);
  const figure = html(
    'figure.stepper',
    { onkeydown: stepperKeys(moves) },
    controls.element,
    caption,
    panes,
  );
  queueMicrotask(() => show(position));
  return figure;
}
