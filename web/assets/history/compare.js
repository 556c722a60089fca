// What changed from one run to another.

const CHANGE_KINDS = [
  ['broken', 'Began to fail', 'bad'],
  ['fixed', 'Fixed', 'good'],
  ['changed', 'Changed otherwise', 'warn'],
  ['added', 'New', 'plain'],
  ['removed', 'Gone', 'plain'],
];

function changeRow({ from, to }, change) {
  const status = (name) => badge(STATUS_TONES[name] ?? 'none', name ?? 'absent');
  return html(
    'div.past',
    viewLink(
      'run',
      { run: change.after ? to : from, result: resultName(change) },
      status(change.before),
      html('span.context', { 'aria-label': 'became' }, '→'),
      status(change.after),
      html('span.name', resultName(change)),
      html('span.detail', sentence(change.detail)),
    ),
  );
}

async function drawComparison(main, signal) {
  const [first, second] = ['run', 'to'].map((key) => encodeURIComponent(address().get(key)));
  const diff = await api(`runs/${first}/diff/${second}`, null, signal);
  const kinds = CHANGE_KINDS.filter(([key]) => diff[key].length > 0);
  const link = (run) => viewLink('run', { run }, `run ${run}`);
  document.title = `Run ${diff.from} to ${diff.to} · spind`;
  fill(
    main,
    pageHeader('Comparison', ['From ', link(diff.from), ' to ', link(diff.to)]),
    html(
      'div.tiles',
      kinds.map(([key, title, tone]) => tile(tone, number(diff[key].length), title.toLowerCase())),
      tile('plain', number(diff.unchanged), 'unchanged'),
    ),
    kinds.map(([key, title]) =>
      section(
        title,
        number(diff[key].length),
        rowList(diff[key], 100, (change) => changeRow(diff, change)),
      ),
    ),
    !kinds.length && html('p.empty', 'Every test has the same result in both.'),
  );
}

addView({ name: 'compare', under: 'runs', keys: ['run', 'to'], draw: drawComparison });
