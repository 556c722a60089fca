// One past run: its report, and what can be done with it.

async function repeatRun(run, failed) {
  const reply = await api(`runs/${run}/rerun`, { token: newToken(), failed, no_cache: true });
  goTo('run', { run: reply.run });
}

async function reopenRun({ run, label }) {
  const { files, not_text: lost } = await api(`runs/${run}/files`);
  noteNotText(lost);
  const now = Date.now();
  const notes = { run, checked: now, edited: now };
  const project = createProject(label ? `${label}, run ${run}` : `Run ${run}`, files, notes);
  goTo('workbench', { project, run, panel: 'results' });
}

// Proposes the run before it that has the same label.
async function askToCompare({ run, label }) {
  const { runs } = await api(`runs?${queryString({ label, limit: 500 })}`);
  const other = await askText({
    title: `Compare run ${run}`,
    label: 'With run',
    value: runs.find((each) => each.run < run)?.run,
    verb: 'Compare',
    flaw: (text) => (/^\d+$/.test(text) ? null : "Give the run's number."),
  });
  if (other) goTo('compare', { run: Math.min(run, other), to: Math.max(run, other) });
}

function downloadMenu(run) {
  const link = (path, label) =>
    html('a', { href: `api/runs/${run}/${path}`, download: ' ' }, label);
  return menu(
    [icon('download'), 'Download'],
    [
      link('export', 'Models, logs and trails (zip)'),
      link('report?format=html', 'This report (HTML)'),
      link('report?format=csv', 'Results (CSV)'),
      link('report?format=junit', 'Results (JUnit XML)'),
    ],
  );
}

function runActions(data) {
  const { counts } = runEntries(data);
  const isMixed = counts.PASS > 0 && counts.FAIL + counts.ERROR > 0;
  return [
    actionButton('Open in the workbench', () => reopenRun(data)),
    actionButton('Repeat', () => repeatRun(data.run)),
    isMixed && actionButton('Repeat failed', () => repeatRun(data.run, true)),
    actionButton('Compare…', () => askToCompare(data)),
    downloadMenu(data.run),
  ];
}

async function drawRun(main, signal) {
  const run = encodeURIComponent(address().get('run') ?? 'last');
  const { page } = await followRun(run, main, signal, true);
  if (page.page === 'class') location.replace(viewAddress('grading', { run: page.run }));
  else showRun(main, page, signal, runActions(page));
}

addView({ name: 'run', under: 'runs', keys: ['run'], draw: drawRun });
