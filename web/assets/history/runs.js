// Past runs, or with a search their results. The address holds the filters.

const PAGE_OF_RUNS = 50;
const SEARCH_PATIENCE_MS = 150;
const RUN_FILTERS = ['q', 'status', 'since', 'label', 'user'];
const STATUS_FILTERS = [
  ['', 'Any status'],
  ['FAIL', 'Failed'],
  ['ERROR', 'Errors'],
  ['PASS', 'Passed'],
];
const AGE_FILTERS = [
  ['', 'Any time'],
  ['1h', 'Last hour'],
  ['today', 'Today'],
  ['7d', 'Last 7 days'],
  ['30d', 'Last 30 days'],
];

function runBadge({ state, counts: { pass, fail, error } }) {
  if (state !== 'done') return badge(state === 'cancelled' ? 'none' : 'part', state);
  if (error) return badge('warn', 'ERROR');
  return fail ? badge('bad', 'FAIL') : badge(pass ? 'good' : 'none', pass ? 'PASS' : 'done');
}

function countsText({ counts: { pass, fail, error }, pending }) {
  return [
    fail > 0 && `${number(fail)} failed`,
    error > 0 && counted(error, 'error'),
    pass > 0 && `${number(pass)} passed`,
    pending > 0 && `${number(pending)} to go`,
  ]
    .filter(isPresent)
    .join(', ');
}

function whoAndWhen({ user, created_at: time }) {
  return html('span.count', user !== session.user && `${user} · `, localTime(time));
}

function pastRunRow(run, picked, onPick) {
  const tick = html('input', {
    type: 'checkbox',
    'aria-label': `Compare run ${run.run}`,
    checked: picked.has(run.run),
    onchange: () => onPick(run.run, tick.checked),
  });
  const name = html('span.name', html('span.context', `Run ${run.run} `), run.label);
  const detail = html('span.detail', countsText(run));
  const link = viewLink('run', { run: run.run }, runBadge(run), name, detail, whoAndWhen(run));
  return html('div.past', html('label', tick), link);
}

function resultName({ task, test }) {
  return entryName({ task: { name: task }, result: { test } });
}

function pastResultRow(result) {
  return html(
    'div.past',
    viewLink(
      'run',
      { run: result.run, result: resultName(result) },
      badge(STATUS_TONES[result.status], result.status),
      html('span.name', html('span.context', `Run ${result.run} `), resultName(result)),
      html('span.detail', sentence(result.detail)),
      whoAndWhen(result),
    ),
  );
}

// Plain words are found anywhere in a name, in either case. A pattern is taken as it is.
function namePattern(typed) {
  if (/[*?]/.test(typed)) return typed.trim();
  const literal = (word) =>
    word.replace(/[a-z[\\]/gi, (letter) =>
      letter === '\\' ? '?' : `[${letter.toLowerCase()}${letter.toUpperCase()}]`,
    );
  return `*${typed.trim().split(/\s+/).map(literal).join('*')}*`;
}

function filterSelect(label, options, value, onchange) {
  const select = html(
    'select',
    { 'aria-label': label, onchange: () => onchange(select.value) },
    options.map(([key, text]) => Object.assign(html('option', text), { value: key })),
  );
  select.value = value ?? '';
  return select;
}

function runFilters(filter, change) {
  const typed = (key, label) =>
    html('input.search.narrow', {
      type: 'search',
      placeholder: label,
      'aria-label': label,
      value: filter[key],
      onchange: ({ target }) => change({ [key]: target.value.trim() }),
    });
  return [
    searchBox('Search tasks and tests', (_, q) => change({ q }, SEARCH_PATIENCE_MS), filter.q),
    typed('label', 'Project or label'),
    session.staff && session.shared && typed('user', 'User'),
    filterSelect('Status', STATUS_FILTERS, filter.status, (status) => change({ status })),
    filterSelect('Age', AGE_FILTERS, filter.since, (since) => change({ since })),
  ];
}

function drawRuns(main, signal) {
  const nextSignal = successiveSignals(signal);
  const [toolbar, list] = [html('div.toolbar.filters'), html('div')];
  const picked = new Set();
  const compare = button('Compare two', () => {
    const [run, to] = [...picked].sort((a, b) => a - b);
    goTo('compare', { run, to });
  });
  const onPick = (run, isPicked) => {
    picked[isPicked ? 'add' : 'delete'](run);
    compare.disabled = picked.size !== 2;
    compare.classList.toggle('primary', picked.size === 2);
  };
  const filter = () => Object.fromEntries(RUN_FILTERS.map((key) => [key, address().get(key)]));
  const fetchRows = async (limit, patience, own) => {
    const { q, ...rest } = filter();
    const kind = q?.trim() ? 'results' : 'runs';
    await pause(patience);
    const query = queryString({ ...rest, limit, test: kind === 'results' && namePattern(q) });
    const reply = await api(`${kind}?${query}`, null, own);
    const rows = reply[kind].map((row) =>
      kind === 'runs' ? pastRunRow(row, picked, onPick) : pastResultRow(row),
    );
    const more = async () => {
      await load(4 * limit);
      list.querySelectorAll('.past a')[limit]?.focus();
    };
    const isFiltered = Object.values(filter()).some(isPresent);
    const nothing = isFiltered ? 'Nothing matches.' : 'No runs yet. Each Check will be kept here.';
    fill(
      list,
      rows.length ? html('div.rows', rows) : html('p.empty', { role: 'status' }, nothing),
      reply.more && button('Show more', more, { class: 'more' }),
    );
  };
  const load = (limit = PAGE_OF_RUNS, patience = 0) =>
    fetchRows(limit, patience, nextSignal()).catch((error) => showFailure(error, list));
  const change = (changes, patience) => {
    rewriteAddress(changes);
    load(PAGE_OF_RUNS, patience);
  };
  const route = () => {
    fill(toolbar, runFilters(filter(), change));
    return load();
  };
  const facts = ['Every check is kept, with the files as they were.'];
  fill(main, pageHeader(null, 'Past runs', facts, compare), toolbar, list);
  onPick(null, false);
  addEventListener('hashchange', route, { signal });
  return route();
}

addView({ name: 'runs', label: 'Runs', order: 2, draw: drawRuns });
