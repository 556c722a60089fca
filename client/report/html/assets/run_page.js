// The report on a run: summary, failures, then the passes by task. Its address holds the filter
// (`status`, `q`), a `result` and a `step`.

const OPEN_AT_FIRST = 3;
const STATUSES = ['FAIL', 'ERROR', 'PASS'];
const MOST_INDEXED = 500;

function runHeadline(data, counts, total) {
  const trouble = [
    counts.FAIL && `${number(counts.FAIL)} failed`,
    counts.ERROR && counted(counts.ERROR, 'error'),
  ];
  if (counts.FAIL || counts.ERROR)
    return `${trouble.filter(Boolean).join(', ')}, ${number(counts.PASS)} passed`;
  if (data.state !== 'done' || !total)
    return `${counted(total, 'test')} passed${data.finished_at ? '' : ' so far'}`;
  return total === 1 ? 'The test passed' : `All ${number(total)} tests passed`;
}

function shareBar(counts) {
  return html(
    'div.shares',
    { 'aria-hidden': 'true' },
    STATUSES.map((status) => {
      const share = html(`span.${STATUS_TONES[status]}`);
      share.style.flexGrow = counts[status];
      return counts[status] > 0 && share;
    }),
  );
}

function entryName({ task, result }) {
  return [task.name, result.test].filter(isPresent).join('/');
}

function entryLabel({ task, result }, context = task.name) {
  return result.test ? [html('span.context', `${context} / `), result.test] : task.name;
}

// `wanted` has the `entry` and the `step` that the address names.
function entryRow(entry, label, open, wanted) {
  const isWanted = entry === wanted.entry;
  const opens = wanted.entry ? isWanted : open;
  const row = resultRow(entry.task, entry.result, label, opens, isWanted ? wanted.step : null);
  const result = entryName(entry);
  const isAddressed = () => address().get('result') === result;
  let step = isWanted ? wanted.step : null;
  row.firstChild.classList.toggle('wanted', isWanted);
  row.firstChild.addEventListener('click', () => {
    if (!row.open) pushAddress({ result, step });
    else if (isAddressed()) pushAddress({ result: null, step: null });
  });
  row.addEventListener('stepped', ({ detail }) => {
    step = detail;
    (isAddressed() ? rewriteAddress : pushAddress)({ result, step });
  });
  return row;
}

// Open rows are tall, so the names of all failures stand before them.
function troubleIndex(entries) {
  const link = (entry, i) => {
    const tone = STATUS_TONES[entry.result.status];
    const href = addressWith({ result: entryName(entry), step: null });
    // The present address would not change, and so not bring its row back into view.
    const onclick = ({ currentTarget }) => {
      currentTarget.href = addressWith({ result: entryName(entry), step: null });
      if (currentTarget.hash === location.hash) dispatchEvent(new Event('hashchange'));
    };
    const label = entryLabel(entry, entries[i - 1]?.task === entry.task ? '…' : entry.task.name);
    return html(`a.${tone}`, { href, onclick, title: entry.result.detail }, sign(tone), ' ', label);
  };
  return html(
    'nav.index.screen',
    { 'aria-label': 'Failures and errors' },
    entries.slice(0, MOST_INDEXED).map(link),
    entries.length > MOST_INDEXED &&
      html('span.context', `and ${number(entries.length - MOST_INDEXED)} more below`),
  );
}

// As long as it takes to hold the item at `place`.
function rowListTo(place, items, size, draw) {
  return rowList(items, Math.max(size, place + 1), draw);
}

function troubleSection(entries, wanted) {
  const draw = (entry, i) => entryRow(entry, entryLabel(entry), i < OPEN_AT_FIRST, wanted);
  return section(
    'Failures and errors',
    number(entries.length),
    entries.length > 1 && troubleIndex(entries),
    rowListTo(entries.indexOf(wanted.entry), entries, 50, draw),
  );
}

function passedSection(entries, open, wanted) {
  const draw = ([task, own]) => {
    const count =
      own.length < task.results.length
        ? `${number(own.length)} of ${counted(task.results.length, 'test')}`
        : counted(own.length, 'test');
    const summary = [
      badge('good', 'PASS'),
      html('span.name', task.name),
      html('span.detail', sentence(task.title) ?? formulaText(task.formula)),
      html('span.count', count),
    ];
    const place = own.indexOf(wanted.entry);
    const body = () =>
      rowListTo(place, own, 100, (entry) =>
        entryRow(entry, entry.result.test, entries.length === 1, wanted),
      );
    return disclosure('row.group', summary, body, open || place >= 0);
  };
  const groups = [...groupBy(entries, (entry) => entry.task)];
  const place = groups.findIndex(([, own]) => own.includes(wanted.entry));
  return section('Passed', number(entries.length), rowListTo(place, groups, 50, draw));
}

function entryText(entry) {
  const { task, result } = entry;
  return searchable(
    entryName(entry),
    result.status,
    ...task.files,
    task.title,
    task.formula ?? result.evidence?.formula,
    result.kind,
    result.detail,
    result.note,
    ...(result.evidence?.notes ?? []),
  );
}

// A status counts only as itself or within a name: "no assertion fails" is no FAIL.
function entryFilter(status, typed) {
  const matches = matcher(typed);
  const statusWords = searchable(typed)
    .split(/\s+/)
    .filter((word) => STATUSES.includes(word.toUpperCase()));
  const has = (entry, word) => searchable(entry.result.status, entryName(entry)).includes(word);
  return (entry) =>
    (!status || entry.result.status === status) &&
    statusWords.every((word) => has(entry, word)) &&
    (!matches || matches((entry.text ??= entryText(entry))));
}

function resultList(entries, { status, q }, wanted) {
  const shown = entries.filter(entryFilter(status, q));
  const passed = shown.filter(({ result }) => result.status === 'PASS');
  const trouble = shown.filter(({ result }) => result.status !== 'PASS');
  return [
    trouble.length > 0 && troubleSection(trouble, wanted),
    passed.length > 0 && passedSection(passed, passed.length <= (q ? 30 : 1), wanted),
    !shown.length && html('p.empty', { role: 'status' }, 'No result matches.'),
  ];
}

function filterControls(counts, total, { status, q }, refilter) {
  const options = STATUSES.map((name) => [
    name,
    [
      html(`span.${STATUS_TONES[name]}`, sign(STATUS_TONES[name])),
      `${name} ${number(counts[name])}`,
    ],
  ]);
  return [
    choice(
      'Status',
      [['all', `All ${number(total)}`], ...options],
      (chosen) => refilter({ status: chosen === 'all' ? null : chosen }),
      status ?? 'all',
    ),
    searchBox('Search names, files and statuses', (_, typed) => refilter({ q: typed }), q),
  ];
}

function leftOutSection(files) {
  return (
    files?.length > 0 &&
    section(
      'Not checked',
      number(files.length),
      noteList(files.map(({ file, reason }) => `${file}: ${reason}`)),
    )
  );
}

// Its stepper comes first if the row is too tall for the screen.
function revealRow(summary) {
  summary.focus({ preventScroll: true });
  summary.scrollIntoView();
  summary.parentElement.querySelector('.variables')?.scrollIntoView({ block: 'nearest' });
}

function runEntries(data) {
  const entries = data.tasks.flatMap((task) => task.results.map((result) => ({ task, result })));
  const counts = { PASS: 0, FAIL: 0, ERROR: 0 };
  for (const { result } of entries) counts[result.status]++;
  return { entries, counts };
}

function wantedEntry(entries) {
  const [name, step] = ['result', 'step'].map((key) => address().get(key));
  return {
    name,
    entry: name && entries.find((entry) => entryName(entry) === name),
    step: /^\d+$/.test(step) ? Number(step) : null,
  };
}

// It follows the address until `signal` aborts. `actions` stand beside the headline.
function showRun(main, data, signal, actions) {
  const { entries, counts } = runEntries(data);
  const toolbar = html('div.toolbar.screen');
  const list = html('div.results');
  let filter;
  const refilter = (change) => {
    Object.assign(filter, change);
    const record = address().has('result') ? pushAddress : rewriteAddress;
    record({ ...filter, result: null, step: null });
    fill(list, resultList(entries, filter, {}));
  };
  const route = () => {
    const [status, q] = ['status', 'q'].map((key) => address().get(key));
    filter = { status: STATUSES.includes(status) ? status : null, q: q ?? '' };
    const wanted = wantedEntry(entries);
    const { name } = wanted;
    fill(toolbar, filterControls(counts, entries.length, filter, refilter));
    fill(
      list,
      name && !wanted.entry && html('p.banner', sign('warn'), `This run has no result ${name}.`),
      resultList(entries, filter, wanted),
    );
    const summary = list.querySelector('.wanted');
    // After the diagrams have taken their room.
    queueMicrotask(() => (summary ? revealRow(summary) : scrollTo(0, 0)));
  };
  const headline = runHeadline(data, counts, entries.length);
  document.title = `Run ${data.run}: ${headline}`;
  fill(
    main,
    pageHeader(
      `spind · run ${data.run}${data.label ? ` · ${data.label}` : ''}`,
      headline,
      [counted(data.tasks.length, 'task'), ...runFacts(data)],
      actions,
    ),
    stateBanner(data),
    shareBar(counts),
    toolbar,
    list,
    leftOutSection(data.left_out),
    timelineSection(data.timeline),
  );
  history.scrollRestoration = 'manual';
  addEventListener('hashchange', route, { signal });
  route();
}
