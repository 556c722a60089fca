// A trace as a timing diagram: a wave for each row, as many moments at a time as fit.

const TIMING = { top: 50, wave: 16, row: 30, stackedRow: 44, widestCell: 64 };

function timingLayout(trace, width) {
  const first = trace.first ?? 0;
  const end = first + trace.rows[0].values.length;
  const labels = largest(trace.rows, (row) => row.label.length) * CHARACTER + 24;
  const narrowestCell = Math.max(24, String(end - 1).length * CHARACTER + 10);
  // Long labels go above their waves, rather than squeeze them.
  const stacked = labels > 0.45 * width && labels + (end - first) * 44 > width;
  const left = stacked ? 4 : labels;
  const room = width - left - 4;
  const cell = clamp(Math.floor(room / (end - first)), narrowestCell, TIMING.widestCell);
  const count = clamp(Math.floor(room / cell), 1, end - first);
  const needed = Math.min(width, Math.max(labels, left + count * cell + 60));
  return {
    width: needed,
    first,
    end,
    stacked,
    left,
    cell,
    count,
    row: stacked ? TIMING.stackedRow : TIMING.row,
  };
}

function timingWave(row, top, moments, x, layout) {
  const low = top + layout.row - 7;
  const value = (t) => row.values[t - layout.first];
  const level = (t) => (value(t) === '1' ? low - TIMING.wave : low);
  const line = moments.map((t, i) => `${i ? 'V' : `M${x(t)} `}${level(t)}H${x(t + 1)}`).join('');
  const at = layout.stacked
    ? { x: layout.left, y: top + 14 }
    : { x: layout.left - 14, y: low - 4, 'text-anchor': 'end' };
  return svg(
    `g.wave.${row.predicate ? 'predicate' : 'derived'}`,
    svg('path.area', { d: `${line}V${low}H${x(moments[0])}Z` }),
    svg('path.line', { d: line }),
    moments.map((t) => svg('text.digit', { x: x(t + 0.5), y: low - 4 }, value(t))),
    svg('text.label', at, fitted(row.label, layout.width - 8), svg('title', row.label)),
  );
}

// A centred caption, moved inwards where it would leave the picture.
function timingCaption(spec, text, centre, y, layout) {
  const half = (text.length * CHARACTER) / 2;
  return svg(
    spec,
    { x: clamp(centre, half, layout.width - half), y, 'text-anchor': 'middle' },
    text,
  );
}

function timingLoop(trace, from, to, x, bottom, layout) {
  if (trace.loop >= to) return null;
  const start = x(Math.max(trace.loop, from));
  const opening = trace.loop >= from ? `M${start} 28V21` : `M${start} 21`;
  return svg(
    'g.loop',
    svg('rect', { x: start, y: 21, width: x(to) - start, height: bottom - 21 }),
    svg('path', { d: `${opening}H${x(to)}${to === trace.length ? 'V28' : ''}` }),
    timingCaption('text', '↻ repeats for ever', (start + x(to)) / 2, 14, layout),
  );
}

function timingBreak(moment, x, bottom, layout) {
  return svg(
    'g.break',
    svg('rect', { x: x(moment), y: 29, width: layout.cell, height: bottom - 29, rx: 4 }),
    timingCaption('text', `▲ breaks at t=${moment}`, x(moment + 0.5), bottom + 16, layout),
  );
}

function timingPicture(trace, layout, from) {
  const to = from + layout.count;
  const moments = range(from, to);
  const x = (t) => layout.left + (t - from) * layout.cell;
  const bottom = TIMING.top + trace.rows.length * layout.row + 2;
  const broken = trace.moment >= from && trace.moment < to;
  const spoken = trace.rows.map(
    (row) =>
      `${row.label}: ${[...row.values.slice(from - layout.first, to - layout.first)].join(' ')}`,
  );
  const label = [`Timing diagram from t=${from}`, `the loop starts at t=${trace.loop}`, ...spoken];
  return picture(
    layout.width,
    bottom + (broken ? 24 : 4),
    label.join('; '),
    timingLoop(trace, from, to, x, bottom, layout),
    svg('path.grid', {
      d: range(from, to + 1)
        .map((t) => `M${x(t)} ${TIMING.top}V${bottom}`)
        .join(''),
    }),
    broken && timingBreak(trace.moment, x, bottom, layout),
    !layout.stacked && svg('text.tick', { x: layout.left - 18, y: 43 }, 't'),
    moments.map((t) => svg('text.tick', { x: x(t + 0.5), y: 43 }, t)),
    trace.rows.map((row, i) => timingWave(row, TIMING.top + i * layout.row, moments, x, layout)),
  );
}

// A diagram whose trace can change. `overlay(layout, from)` may add to each picture.
function timingView(overlay) {
  let trace;
  let layout;
  let from;
  const canvas = html('div.canvas');
  const position = html('span');
  const show = (start) => {
    if (!trace || !canvas.clientWidth) return;
    layout = timingLayout(trace, canvas.clientWidth);
    const wanted = start ?? (trace.moment ?? 0) - Math.floor(layout.count / 3);
    from = clamp(wanted, layout.first, layout.end - layout.count);
    fill(canvas, timingPicture(trace, layout, from), overlay?.(layout, from));
    position.textContent =
      `t=${from} to ${from + layout.count - 1} of ` +
      `${counted(trace.length, 'moment')}; the loop starts at t=${trace.loop}`;
    pager.hidden = layout.count === trace.length;
  };
  const pager = html(
    'figcaption.controls',
    button('‹ Earlier', () => show(from - layout.count)),
    button('Later ›', () => show(from + layout.count)),
    position,
  );
  onWidth(canvas, () => show());
  const onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || pager.hidden || event.altKey || event.metaKey || event.defaultPrevented) return;
    event.preventDefault();
    show(from + by);
  };
  return {
    element: html('figure.timing', { onkeydown }, canvas, pager),
    draw(next) {
      trace = next;
      show(from);
    },
    reveal: (moment) => layout && show(clamp(from, moment - layout.count + 1, moment)),
  };
}

function timingDiagram(trace) {
  const view = timingView();
  view.draw(trace);
  return view.element;
}

// A witness lists states; a diagram wants rows.
function witnessDiagram({ prefix, loop }) {
  const states = [...prefix, ...loop];
  const rows = Object.keys(states[0] ?? {}).map((label) => ({
    label,
    predicate: true,
    values: states.map((state) => Number(state[label])).join(''),
  }));
  return rows.length > 0 && timingDiagram({ length: states.length, loop: prefix.length, rows });
}
