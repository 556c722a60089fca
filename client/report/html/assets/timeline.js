// Where the time went: the stages of a run on its workers.

// Each kind of stage has its own height as well as its own colour.
const STAGE_HEIGHTS = new Map([
  ['translate', 4],
  ['generate', 8],
  ['compile', 13],
  ['verify', 18],
  ['replay', 6],
]);
const WORKER_ROW = 24;

// One path for all the bars of a kind; those that touch at this scale are merged.
function stageBars(name, bars, middle) {
  const height = STAGE_HEIGHTS.get(name) ?? 10;
  const merged = [];
  for (const [start, end] of bars.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start < last[1] + 0.25) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  const d = merged.map(
    ([start, end]) =>
      `M${start} ${middle - height / 2}h${Math.max(end - start, 0.5)}v${height}H${start}z`,
  );
  return svg('path.stage', { d: d.join(''), 'data-stage': name });
}

function axisTicks(span, most) {
  const unit = 10 ** Math.floor(Math.log10(span / most));
  const step = unit * [1, 2, 5, 10].find((factor) => span / (unit * factor) <= most);
  return range(0, Math.floor(span / step) + 1).map((i) => i * step);
}

function timelinePicture(stages, width) {
  const workers = [...groupBy(stages, (stage) => stage.worker)].sort(([a], [b]) =>
    a.localeCompare(b, 'en', { numeric: true }),
  );
  const span = Math.max(
    largest(stages, (stage) => stage.start + stage.wall),
    1,
  );
  const left = Math.min(largest(workers, ([name]) => name.length) * CHARACTER + 14, width / 3);
  const x = (ms) => left + (ms / span) * (width - left - 24);
  const bottom = workers.length * WORKER_ROW;
  const ticks = axisTicks(span, Math.max(Math.floor(width / 110), 2));
  return picture(
    width,
    bottom + 20,
    `${counted(stages.length, 'stage')} in ${duration(span)}`,
    svg('path.grid', { d: ticks.map((ms) => `M${x(ms)} 0V${bottom + 3}`).join('') }),
    ticks.map((ms) => svg('text.tick', { x: x(ms), y: bottom + 16 }, ms ? duration(ms) : '0')),
    workers.map(([name, own], row) => {
      const middle = (row + 0.5) * WORKER_ROW;
      return [
        svg('text.worker', { x: 0, y: middle + 4 }, fitted(name, left - 6)),
        [...groupBy(own, (stage) => stage.stage)].map(([kind, all]) =>
          stageBars(
            kind,
            all.map((stage) => [x(stage.start), x(stage.start + stage.wall)]),
            middle,
          ),
        ),
      ];
    }),
  );
}

function timelineSection({ stages, cached_jobs: cachedJobs, cached_cpu: cachedCpu }) {
  if (!stages.length && !cachedJobs) return null;
  const canvas = html('div');
  const legend = [...groupBy(stages, (stage) => stage.stage)]
    .map(([name, all]) => ({ name, count: all.length, cpu: sum(all, (stage) => stage.cpu) }))
    .sort((a, b) => b.cpu - a.cpu)
    .map(({ name, count, cpu }) =>
      html(
        'li',
        picture(14, 18, `bar for ${name}`, stageBars(name, [[0, 14]], 9)),
        html('strong', name),
        `${duration(cpu)} CPU (${number(count)}×)`,
      ),
    );
  const cached =
    cachedJobs > 0 &&
    html(
      'li.cached',
      html('strong', 'cached'),
      `${counted(cachedJobs, 'job')} from earlier runs, not drawn · ${duration(cachedCpu)} CPU saved`,
    );
  return section(
    'Where the time went',
    null,
    html(
      'figure.timeline.card',
      stages.length > 0 && onWidth(canvas, (width) => fill(canvas, timelinePicture(stages, width))),
      html('ul.legend', legend, cached),
    ),
  );
}
