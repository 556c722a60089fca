// A counterexample as a message sequence chart: a lane for each process and a row for each step.
// Only the rows in view are drawn. Position 0 is the initial state, and position n is steps[n-1].

const CHART = { row: 28, rowsInView: 16, mostArrows: 200, mostPrinted: 300, printedRows: 30 };

// What the chart and the stepper need to know about the steps. `failure` is what goes wrong at the
// last one, if anything.
function indexSteps(example, failure) {
  const steps = [{ text: 'initial state' }, ...(example.steps ?? [])];
  const { omitted } = example;
  const active = new Set(steps.map((step) => step.process));
  // A process that never moves may be the point of the example, but many would crowd it.
  const lanes = (example.processes ?? []).filter(
    (process, _, all) => all.length <= 6 || active.has(process.id),
  );
  const arrows = [];
  const received = new Set();
  steps.forEach((step, to) => {
    for (const message of step.messages ?? []) {
      if (!isPresent(message.from)) continue;
      arrows.push({ from: message.from + 1, to, message });
      received.add(message.from + 1);
    }
  });
  const gap = omitted ? omitted.at + 1 : Infinity;
  return {
    steps,
    arrows,
    received,
    gap,
    omitted: omitted?.count ?? 0,
    last: steps.length - 1,
    failure,
    failing: failure ? steps.length - 1 : null,
    cycle: isPresent(example.cycle) ? example.cycle + 1 : Infinity,
    names: lanes.map((process) => `${process.name}(${process.id})`),
    laneOf: new Map(lanes.map((process, lane) => [process.id, lane])),
    numberOf: (position) => position + (position >= gap ? omitted.count : 0),
    positionOf: (number) => (number < gap ? number : Math.max(number - omitted.count, gap)),
  };
}

// The positions that get a row: all, or those with a message and those that mark something.
function chartRows(index, onlyMessages) {
  const marks = [0, index.last, index.cycle, index.gap];
  const positions = range(0, index.steps.length).filter(
    (at) => !onlyMessages || index.steps[at].messages?.length || marks.includes(at),
  );
  const rows = [];
  const rowOf = new Map();
  for (const position of positions) {
    if (position === index.gap)
      rows.push({ note: `⋯ ${counted(index.omitted, 'step')} too many to keep` });
    if (position === index.cycle) rows.push({ note: '↻ the cycle starts here', cycle: true });
    rowOf.set(position, rows.length);
    rows.push({ position, cycle: position >= index.cycle });
    if (position === index.failing) rows.push({ note: `✕ ${index.failure}`, failure: true });
  }
  return { rows, rowOf };
}

function chartLayout(index, room) {
  const left = String(index.numberOf(index.last)).length * CHARACTER + 26;
  const count = index.names.length;
  const named = largest(index.names, (name) => name.length) * CHARACTER + 16;
  const wanted = Math.max(named, index.arrows.length ? 140 : 0);
  const lane = clamp((room - left - (room < 520 ? 0 : 190)) / count, 72, Math.min(wanted, 170));
  const text = left + count * lane + 8;
  return { left, lane, text, width: Math.max(room, text + 180) };
}

function messageLabel(message) {
  return isPresent(message.value) ? `${message.channel}: ${message.value}` : message.channel;
}

function placement([x, y], angle) {
  return `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})`;
}

function chartArrow([x1, y1], [x2, y2], label, room, current) {
  const loops = x1 === x2;
  const angle = loops ? Math.PI : Math.atan2(y2 - y1, x2 - x1);
  const [x, y] = [x2 - 6 * Math.cos(angle), y2 - 6 * Math.sin(angle)];
  // The label of a long arrow stays near its head, where the message arrives.
  const along = Math.max(0.5, 1 - (4 * CHART.row) / Math.max(y2 - y1, 1));
  const centre = [x1 + (x2 - x1) * along, y1 + (y2 - y1) * along];
  const slope = Math.atan((y2 - y1) / (x2 - x1));
  const at = loops
    ? { x: x2 + 26, y: y2 - 8 }
    : {
        y: -5,
        'text-anchor': 'middle',
        transform: placement(centre, Math.abs(slope) < 0.7 ? slope : 0),
      };
  return svg(
    current ? 'g.arrow.current' : 'g.arrow',
    svg('path.shaft', { d: loops ? `M${x1} ${y1}h20V${y}H${x}` : `M${x1} ${y1}L${x} ${y}` }),
    svg('path.head', { d: 'M0 0l-9 -4v8z', transform: placement([x, y], angle) }),
    svg('text', at, fitted(label, Math.max(Math.abs(x2 - x1), room) * 1.08), svg('title', label)),
  );
}

function chartRow({ index, layout, current }, row, y) {
  const middle = y + CHART.row / 2 + 4;
  const bar = row.cycle && svg('rect.cycle', { x: 0, y, width: 4, height: CHART.row });
  if (row.note) {
    return [
      svg('rect.gap', { x: 0, y: y + 4, width: layout.width, height: CHART.row - 8 }),
      bar,
      svg(row.failure ? 'text.failure' : 'text.note', { x: 14, y: middle }, row.note),
    ];
  }
  const step = index.steps[row.position];
  const room = layout.width - layout.text - 8;
  const statement = fitted(step.text ?? '', room);
  const own = `${index.names[index.laneOf.get(step.process)]}:`;
  const changes = Object.entries(step.parts ?? step.changes ?? {}).map(
    ([name, value]) => `${name.replace(own, '')}=${value}`,
  );
  const spare = room - (statement.length + 2) * CHARACTER;
  return svg(
    ['g.step', row.position === current && 'current', row.position === index.failing && 'failing']
      .filter(isPresent)
      .join('.'),
    svg('rect.band', { x: 0, y, width: layout.width, height: CHART.row }),
    bar,
    svg('text.number', { x: layout.left - 8, y: middle }, index.numberOf(row.position)),
    svg(
      'text',
      { x: layout.text, y: middle },
      statement,
      spare > 40 &&
        changes.length > 0 &&
        svg('tspan.changes', { dx: 12 }, fitted(changes.join(' '), spare)),
    ),
  );
}

function laneX(layout, lane) {
  return layout.left + (lane + 0.5) * layout.lane;
}

// Messages with no other end, such as those still in their channel, point towards the middle.
function chartStubs({ index, layout, current }, position, point) {
  if (index.received.has(position)) return null;
  const leftwards = point[0] > laneX(layout, (index.names.length - 1) / 2);
  const side = [point[0] + layout.lane * (leftwards ? -0.6 : 0.6), point[1]];
  const loose = (index.steps[position].messages ?? []).filter(({ from }) => !isPresent(from));
  return loose.map((message) => {
    const ends = message.sent ? [point, side] : [side, point];
    return svg(
      'g.stub',
      chartArrow(...ends, messageLabel(message), layout.lane, position === current),
    );
  });
}

// Rows `first` to before `end`. `view` has index, layout, rows, rowOf and current.
function chartPicture(view, first, end) {
  const { index, layout, rows, rowOf, current } = view;
  const height = (end - first) * CHART.row;
  const laneAt = (position) => index.laneOf.get(index.steps[position].process);
  const point = (position) => [
    laneX(layout, laneAt(position)),
    (rowOf.get(position) - first + 0.5) * CHART.row,
  ];
  const shown = rows.slice(first, end);
  const placed = shown
    .map((row) => row.position)
    .filter((at) => isPresent(at) && isPresent(laneAt(at)));
  const arrows = index.arrows
    .filter(({ from, to }) => rowOf.get(from) < end && rowOf.get(to) >= first)
    .slice(0, CHART.mostArrows);
  const arrow = ({ from, to, message }) =>
    chartArrow(
      point(from),
      point(to),
      messageLabel(message),
      layout.lane,
      current === from || current === to,
    );
  const dot = (at) => {
    const [cx, cy] = point(at);
    return at === current
      ? svg('circle.current', { cx, cy, r: 6 })
      : svg('circle', { cx, cy, r: 4 });
  };
  const lifelines = index.names.map((_, lane) => `M${laneX(layout, lane)} 0V${height}`);
  return picture(
    layout.width,
    height,
    'The steps of the counterexample',
    svg('path.lifeline', { d: lifelines.join('') }),
    shown.map((row, i) => chartRow(view, row, i * CHART.row)),
    arrows.map(arrow),
    placed.map((at) => chartStubs(view, at, point(at))),
    placed.map(dot),
  );
}

function chartHeading({ index, layout }) {
  return picture(
    layout.width,
    32,
    `Processes: ${index.names.join(', ') || 'none'}`,
    index.names.map((name, lane) =>
      svg(
        'text.lane',
        { x: laneX(layout, lane), y: 21 },
        fitted(name, layout.lane - 4),
        svg('title', name),
      ),
    ),
    svg('text.tick', { x: layout.text, y: 21 }, index.names.length ? 'statement' : 'action'),
  );
}

// For paper: the last steps, in pieces between which a page may break.
function printedChart(view) {
  const { length } = view.rows;
  const first = Math.max(length - CHART.mostPrinted, 0);
  const paper = { ...view, layout: chartLayout(view.index, 760) };
  return [
    first > 0 && html('p', `The last ${CHART.mostPrinted} of ${number(length)} rows:`),
    range(0, Math.ceil((length - first) / CHART.printedRows))
      .map((piece) => first + piece * CHART.printedRows)
      .map((start) =>
        html(
          'div.chart',
          html('div.heading', chartHeading(paper)),
          chartPicture(paper, start, Math.min(start + CHART.printedRows, length)),
        ),
      ),
  ];
}

function sequenceChart(index, onSelect) {
  const view = { index, current: index.last, ...chartRows(index, false) };
  const heading = html('div.heading');
  const canvas = html('div.canvas', {
    onclick: (event) => {
      const row =
        view.rows[Math.floor((event.clientY - canvas.getBoundingClientRect().top) / CHART.row)];
      if (isPresent(row?.position)) onSelect(row.position);
    },
  });
  const draw = () => {
    if (!view.layout) return;
    const first = Math.max(Math.floor(scroller.scrollTop / CHART.row) - CHART.rowsInView, 0);
    const drawing = chartPicture(
      view,
      first,
      Math.min(first + 3 * CHART.rowsInView, view.rows.length),
    );
    drawing.style.top = `${first * CHART.row}px`;
    fill(canvas, drawing);
  };
  const reveal = () => {
    canvas.style.height = `${view.rows.length * CHART.row}px`;
    const top = view.rowOf.get(view.current) * CHART.row;
    if (top >= 0) {
      const lowest = top + 4 * CHART.row - scroller.clientHeight;
      scroller.scrollTop = clamp(scroller.scrollTop, lowest, top - 2 * CHART.row);
    }
    draw();
  };
  const scroller = html('div.chart.screen', { tabindex: 0, onscroll: draw }, heading, canvas);
  const paper = html('div.paper', { onexpand: () => fill(paper, printedChart(view)) });
  onWidth(scroller, (width) => {
    view.layout = chartLayout(index, width);
    heading.style.width = canvas.style.width = `${view.layout.width}px`;
    fill(heading, chartHeading(view));
    reveal();
  });
  const update = (changes) => {
    Object.assign(view, changes);
    reveal();
  };
  return {
    elements: [scroller, paper],
    hasRow: (position) => view.rowOf.has(position),
    select: (current) => update({ current }),
    showOnlyMessages: (only) => update(chartRows(index, only)),
  };
}
