// What a page shows lives in its address, after the #, so that it survives a reload and Back.

// Browsers ignore a page that rewrites its address all the time, as a held key would make it do.
const REWRITES = { most: 40, withinMs: 10000, thenAfterMs: 300 };
const rewriting = { recent: 0, timer: null, pending: null };
addEventListener('popstate', () => (rewriting.pending = null));

function address() {
  return new URLSearchParams((rewriting.pending ?? location.hash).slice(1));
}

function addressWith(changes) {
  const fields = { ...Object.fromEntries(address()), ...changes };
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => isPresent(value)))}`;
}

function finishRewriting() {
  if (rewriting.pending) history.replaceState(null, '', rewriting.pending);
  rewriting.pending = null;
}

// Back will return to the present address. Neither this nor the next draws anything; each is an
// 'addressed' event.
function pushAddress(changes) {
  finishRewriting();
  const next = addressWith(changes);
  if (next !== addressWith({})) history.pushState(null, '', next);
  announce(window, 'addressed');
}

function rewriteAddress(changes) {
  rewriting.pending = addressWith(changes);
  announce(window, 'addressed');
  clearTimeout(rewriting.timer);
  if (rewriting.recent >= REWRITES.most) {
    rewriting.timer = setTimeout(finishRewriting, REWRITES.thenAfterMs);
    return;
  }
  rewriting.recent++;
  setTimeout(() => rewriting.recent--, REWRITES.withinMs);
  finishRewriting();
}
