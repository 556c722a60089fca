// The report on a run: summary, failures, then the passes by task.

const OPEN_AT_FIRST = 3;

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
    ['FAIL', 'ERROR', 'PASS'].map((status) => {
      const share = html(`span.${STATUS_TONES[status]}`);
      share.style.flexGrow = counts[status];
      return counts[status] > 0 && share;
    }),
  );
}

function troubleSection(entries) {
  const draw = ({ task, result }, i) =>
    resultRow(
      task,
      result,
      result.test ? [html('span.context', `${task.name} / `), result.test] : task.name,
      i < OPEN_AT_FIRST,
    );
  return section('Failures and errors', number(entries.length), rowList(entries, 50, draw));
}

function passedSection(entries, open) {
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
    const body = () =>
      rowList(own, 100, ({ result }) => resultRow(task, result, result.test, entries.length === 1));
    return disclosure('row.group', summary, body, open);
  };
  return section(
    'Passed',
    number(entries.length),
    rowList([...groupBy(entries, (entry) => entry.task)], 50, draw),
  );
}

function entryText({ task, result }) {
  return searchable(
    `${task.name}/${result.test ?? ''}`,
    task.title,
    task.formula ?? result.evidence?.formula,
    result.kind,
    result.detail,
    result.note,
  );
}

function runPage(data) {
  const entries = data.tasks.flatMap((task) => task.results.map((result) => ({ task, result })));
  const counts = { PASS: 0, FAIL: 0, ERROR: 0 };
  for (const { result } of entries) counts[result.status]++;
  const filter = { status: 'all', matches: null };
  const list = html('div.results');
  const refilter = (change) => {
    const { status, matches } = Object.assign(filter, change);
    const shown = entries.filter(
      (entry) =>
        (status === 'all' || entry.result.status === status) &&
        (!matches || matches((entry.text ??= entryText(entry)))),
    );
    const passed = shown.filter(({ result }) => result.status === 'PASS');
    const trouble = shown.filter(({ result }) => result.status !== 'PASS');
    fill(
      list,
      trouble.length > 0 && troubleSection(trouble),
      passed.length > 0 && passedSection(passed, passed.length <= (matches ? 30 : 1)),
      !shown.length && html('p.empty', { role: 'status' }, 'No result matches.'),
    );
  };
  refilter({});
  const statuses = ['FAIL', 'ERROR', 'PASS'].map((status) => [
    status,
    [
      html(`span.${STATUS_TONES[status]}`, sign(STATUS_TONES[status])),
      `${status} ${number(counts[status])}`,
    ],
  ]);
  const headline = runHeadline(data, counts, entries.length);
  document.title = `Run ${data.run}: ${headline}`;
  return [
    pageHeader(`spind · run ${data.run}${data.label ? ` · ${data.label}` : ''}`, headline, [
      counted(data.tasks.length, 'task'),
      ...runFacts(data),
    ]),
    stateBanner(data),
    shareBar(counts),
    html(
      'div.toolbar.screen',
      choice('Status', [['all', `All ${number(entries.length)}`], ...statuses], (status) =>
        refilter({ status }),
      ),
      searchBox('Search names, formulas and notes', (matches) => refilter({ matches })),
    ),
    list,
    timelineSection(data.timeline),
  ];
}
