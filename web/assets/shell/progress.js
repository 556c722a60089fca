// A run in progress.

const PROGRESS_MS = 250;

function searchProgress({ states, rate, depth, memory_mb: memory, cores, hunting }) {
  return [
    counted(states, 'state'),
    rate > 0 && `${number(Math.round(rate))} a second`,
    depth > 0 && `depth ${number(depth)}`,
    memory > 0 && `${number(Math.round(memory))} MB`,
    cores > 1 && counted(cores, 'core'),
    hunting && 'out of memory, hunting for a violation',
  ]
    .filter(isPresent)
    .join(' · ');
}

// Shows the run's progress in `container`, with a button that cancels it. Resolves to its summary
// once it has ended, `withPage` also to the data of its report as `page`. A run that ends at once
// leaves the container as it is.
async function followRun(run, container, signal, withPage) {
  const path = `runs/${run}/progress?${queryString({ ms: PROGRESS_MS, page: withPage && 1 })}`;
  const headline = html('strong');
  const bar = html('progress', { 'aria-label': 'Progress' });
  const details = html('div.searches');
  const cancel = actionButton('Cancel', () => api(`runs/${run}/cancel`, {}));
  const card = html('div.card.progress', html('div', headline, cancel), bar, details);
  for (;;) {
    const { summary, searches, page } = await api(path, null, signal);
    if (summary.finished_at) return { ...summary, page };
    const done = sum(Object.values(summary.counts), (count) => count);
    headline.textContent =
      summary.state === 'queued'
        ? 'Waiting for a free core…'
        : `Checking… ${number(done)} decided, ${number(summary.pending)} to go`;
    if (done > 0) bar.value = done / (done + summary.pending);
    fill(
      details,
      (searches ?? []).map((search) => html('p', searchProgress(search))),
    );
    if (!card.isConnected) fill(container, card);
  }
}
