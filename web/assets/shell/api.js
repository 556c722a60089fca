// Calls to the server. A call that finds no server is repeated until it does, so whatever stores
// something must carry a newToken().

const RETRY_MS = { first: 200, longest: 2000 };
const LOST = 'The server does not answer. Trying again; your text is kept.';

// The calls that are waiting for the server, each with the reason.
const stalledCalls = new Map();

function noteStall(call, reason) {
  if (reason) stalledCalls.set(call, reason);
  else if (!stalledCalls.delete(call)) return;
  announce(window, 'connection', [...stalledCalls.values()].at(-1));
}

function signedOutText() {
  const how = session.sign_on ? `Sign in as ${session.sign_on}` : 'Sign in again';
  return `You are signed out. ${how} in another tab, and this page will go on.`;
}

// An error that is the user's to mend.
function refusal(message) {
  return Object.assign(new Error(message), { status: 400 });
}

function newToken() {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

// A Blob among `files` follows the JSON as raw bytes.
function postRequest(body) {
  const blobs = Object.entries(body.files ?? {}).filter(([, file]) => file instanceof Blob);
  const post = (type, content) => ({
    method: 'POST',
    headers: { 'Content-Type': type },
    body: content,
  });
  if (!blobs.length) return post('application/json', JSON.stringify(body));
  const sizes = Object.fromEntries(blobs.map(([path, { size }]) => [path, { size }]));
  const attached = blobs.map(([path]) => path);
  const head = JSON.stringify({ ...body, files: { ...body.files, ...sizes }, attached });
  const bytes = blobs.map(([, blob]) => blob);
  return post('application/x-spind-upload', new Blob([head, '\n', ...bytes]));
}

// The reply, or the reason to try again.
async function attempt(path, request) {
  let response;
  let text;
  try {
    // A proxy sends those who are signed out to its own page, which a script cannot follow.
    response = await fetch(`api/${path}`, { ...request, redirect: 'manual' });
    text = await response.text();
  } catch (error) {
    request.signal?.throwIfAborted();
    return { stall: LOST };
  }
  const { status, ok, type, headers } = response;
  if (status === 401 || type === 'opaqueredirect') return { stall: signedOutText() };
  const reply = headers.get('Content-Type')?.includes('json') ? JSON.parse(text) : null;
  if (status >= 502 && status <= 504) return { stall: LOST };
  if (ok && reply) return { reply };
  const detail =
    status === 413 ? 'The upload is too large for the server.' : `The server answered ${status}.`;
  throw Object.assign(new Error(reply?.error?.detail ?? detail), { status, ...reply?.error });
}

// A GET, or with a `body` a POST. A refusal is thrown, with its `status`, `kind` and `message`.
async function api(path, body, signal) {
  const request = { ...(body && postRequest(body)), signal };
  if (session.sign_on)
    request.headers = { ...request.headers, 'Spind-Page-Of': encodeURIComponent(session.sign_on) };
  try {
    for (let wait = RETRY_MS.first; ; wait = Math.min(2 * wait, RETRY_MS.longest)) {
      const { reply, stall } = await attempt(path, request);
      signal?.throwIfAborted();
      if (reply) return reply;
      noteStall(request, stall);
      await pause(wait);
    }
  } finally {
    noteStall(request, null);
  }
}

// Leaves out what is empty.
function queryString(values) {
  return String(new URLSearchParams(Object.entries(values).filter(([, it]) => isPresent(it))));
}

// Gives a function that aborts the signal it gave last, and gives a new one.
function successiveSignals(parent) {
  let controller = null;
  parent.addEventListener('abort', () => controller?.abort());
  return () => {
    controller?.abort();
    controller = new AbortController();
    if (parent.aborted) controller.abort();
    return controller.signal;
  };
}
