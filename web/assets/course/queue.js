// Staff's view of the workers and of everyone's unfinished runs.

const QUEUE_MS = 1000;
const PRIORITIES = { 1: 'high', 0: 'normal', '-1': 'low' };

function queuedRun({ run, user, label, state, pending, priority = 0 }, refresh) {
  const change = async (action, body) => {
    await api(`runs/${run}/${action}`, body);
    await refresh();
  };
  const cancel = async () => {
    const warning = html('p', `What is undecided in ${user}'s run becomes ERROR.`);
    if (await ask(`Cancel run ${run}?`, warning, 'Cancel the run')) await change('cancel', {});
  };
  const level = priority > 0 ? 0 : 1;
  return [
    viewLink('run', { run }, `run ${run}`),
    user,
    label,
    `${state}, ${number(pending)} to go`,
    PRIORITIES[priority] ?? number(priority),
    html(
      'div.actions',
      actionButton(
        level ? 'Hurry' : 'Do not hurry',
        () => change('priority', { priority: level }),
        {
          'data-key': `${run} priority`,
        },
      ),
      actionButton('Cancel', cancel, { 'data-key': `${run} cancel` }),
    ),
  ];
}

function workerRow({ name, state, run, seconds, search }) {
  return [
    name,
    badge({ busy: 'part', idle: 'none' }[state] ?? 'warn', state),
    run && `run ${run}, for ${duration(1000 * seconds)}`,
    search && searchProgress(search),
  ];
}

function queueContent(status, refresh) {
  const { cluster, workers } = status;
  const described = status.runs.filter((run) => run.user);
  const more = status.runs.length - described.length;
  const troubles = [
    status.waiting_for_disk && "The server's disk is full; work goes on once there is room.",
    cluster?.problem,
  ];
  return [
    troubles.filter(isPresent).map((message) => failureBanner({ message })),
    html(
      'div.tiles',
      tile('plain', number(status.running), 'jobs running'),
      tile('plain', number(status.queued), 'jobs waiting'),
      tile('plain', number(status.cores), 'cores'),
      cluster && tile('plain', `${cluster.running} / ${cluster.workers}`, 'workers under Slurm'),
    ),
    section(
      'Unfinished runs',
      more > 0 ? `the first ${described.length} of ${number(status.runs.length)}` : null,
      described.length
        ? plainTable(
            ['Run', 'User', 'Label', 'State', 'Priority', 'Actions'],
            described,
            (run) => queuedRun(run, refresh),
          )
        : html('p.hint', 'Nothing is waiting.'),
    ),
    section(
      'Workers',
      null,
      plainTable(['Name', 'State', 'Job', 'Search'], workers, workerRow),
    ),
  ];
}

async function drawQueue(main, signal) {
  const content = html('div');
  const stops = () => [...content.querySelectorAll('a, button, [tabindex]')];
  const nameOf = (stop) => stop.dataset.key ?? stop.hash ?? stop.querySelector('th')?.textContent;
  // Drawing anew must not take the keyboard's place away.
  const refresh = async () => {
    const status = await api('status', null, signal);
    const focused = stops().find((stop) => stop === document.activeElement);
    fill(content, queueContent(status, refresh));
    if (focused)
      stops()
        .find((stop) => nameOf(stop) === nameOf(focused))
        ?.focus({ preventScroll: true });
  };
  await refresh();
  fill(main, pageHeader(null, 'Queue', [`spind ${session.version}`]), content);
  const keepFresh = async () => {
    for (;;) {
      await pause(QUEUE_MS);
      signal.throwIfAborted();
      if (!document.hidden && !content.querySelector(':active')) await refresh();
    }
  };
  keepFresh().catch(showFailure);
}

addView({ name: 'queue', label: 'Queue', order: 4, forStaff: true, draw: drawQueue });
