// Errors and warnings as the user types: marked in the text, and listed below it.

// Counts characters, as the server does, where the editor counts UTF-16 units.
function unitsIn(text, characters) {
  return [...text].slice(0, characters).join('').length;
}

function lineSpan(doc, { line, column, length }) {
  const row = clamp(line - 1, 0, doc.lastLine());
  const text = doc.getLine(row);
  const first = column ? unitsIn(text, column - 1) : text.search(/\S|$/);
  const rest = text.slice(first);
  const word = column ? /^\w+|^.?/u.exec(rest)[0] : rest;
  const end = first + (length ? unitsIn(rest, length) : word.length);
  return [
    CodeMirror.Pos(row, end > first ? first : Math.max(first - 1, 0)),
    CodeMirror.Pos(row, end),
  ];
}

function formulaNode(root, source) {
  const tests = [...(jsonPart(root, ['tests'])?.parts?.values() ?? [])];
  return tests
    .map((test) => jsonPart(test, ['formula']))
    .find((node) => String(node?.value).includes(source));
}

// An error in a task file names its place by a key such as tests[2].loop[1], or by quoting a test's
// formula.
function jsonSpan(doc, { key, source, column, character: at = column }) {
  const text = doc.getValue();
  const root = readJson(text);
  const node = source ? formulaNode(root, source) : key && jsonPart(root, key.match(/\w+/g));
  if (!node) return null;
  if (!at) return [doc.posFromIndex(node.from), doc.posFromIndex(node.to)];
  const characters = text.slice(node.from + 1, node.to).match(/\\u.{4}|\\.|./gu);
  const from = Math.min(node.from + 1 + characters.slice(0, at - 1).join('').length, node.to - 1);
  const to = from + /^\w+|^./u.exec(text.slice(from, node.to))[0].length;
  return [doc.posFromIndex(from), doc.posFromIndex(to)];
}

// The file and the span that a diagnostic is about.
function problemPlace(bench, diagnostic, linted) {
  const named = diagnostic.file.replace(/: formula$/, '');
  const path = bench.has(named) ? named : linted;
  const doc = bench.editor.documentOf(path);
  if (diagnostic.line) return { path, doc, span: lineSpan(doc, diagnostic) };
  return { path, doc, span: kindOf(path).name === 'json' ? jsonSpan(doc, diagnostic) : null };
}

// Returns the function that takes the mark away.
function markProblem({ doc, span }, { severity, message }) {
  if (!span) return () => {};
  const name = severity === 'error' ? 'error' : 'warning';
  const mark = doc.markText(...span, { className: `${name}-text`, attributes: { title: message } });
  const line = doc.addLineClass(span[0].line, 'gutter', `${name}-gutter`);
  return () => {
    mark.clear();
    doc.removeLineClass(line, 'gutter', `${name}-gutter`);
  };
}

function problemRow(bench, { path, span }, { severity, message }) {
  const tone = SEVERITY_TONES[severity] ?? 'none';
  const go = () => {
    bench.go({ file: path });
    if (span) bench.editor.view.setCursor(span[0]);
    bench.editor.view.focus();
  };
  const place = span ? `${path}:${span[0].line + 1}` : path;
  return button([sign(tone), html('code', place), html('span', sentence(message))], go, {
    class: `problem ${tone}`,
  });
}

function problemCount(diagnostics) {
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  const warnings = diagnostics.length - errors;
  if (!diagnostics.length) return html('span.good', sign('good'), ' No errors in the text');
  return [
    errors > 0 && html('span.bad', sign('bad'), ' ', counted(errors, 'error')),
    warnings > 0 && html('span.warn', sign('warn'), ' ', counted(warnings, 'warning')),
  ];
}

// One request is under way at a time, and a reply about older text is dropped. Each other one is
// a 'linted' event of the bench.
function problemsPane(bench) {
  const status = html('p.status', { role: 'status' });
  const list = html('div.list');
  let unmarks = [];
  const show = ({ diagnostics = [], tasks }, path) => {
    unmarks.forEach((unmark) => unmark());
    const places = diagnostics.map((diagnostic) => problemPlace(bench, diagnostic, path));
    unmarks = places.map((place, i) => markProblem(place, diagnostics[i]));
    fill(status, tasks === 0 ? 'No task uses this file' : path && problemCount(diagnostics));
    fill(
      list,
      places.map((place, i) => problemRow(bench, place, diagnostics[i])),
    );
  };
  const state = { version: 0, timer: null, queue: Promise.resolve() };
  const read = async (version) => {
    if (version !== state.version || bench.signal.aborted) return;
    const { path } = bench;
    if (!kindOf(path).mode) return show({}, null);
    const { defines } = bench.settings();
    const request = { files: bench.files(), focus: path, defines, shown: bench.shownTrace() };
    const reply = await api('lint', request, bench.signal).catch((error) => ({
      diagnostics: [{ severity: 'error', file: path, message: error.message }],
    }));
    if (version !== state.version || bench.signal.aborted) return;
    show(reply, path);
    announce(bench.element, 'linted', reply);
    element.ariaBusy = null;
  };
  const element = html('div.problems', list, status);
  return {
    element,
    readSoon(ms) {
      const version = ++state.version;
      element.ariaBusy = kindOf(bench.path).mode ? 'true' : null;
      clearTimeout(state.timer);
      const start = () => (state.queue = state.queue.then(() => read(version)).catch(showFailure));
      state.timer = setTimeout(start, ms);
    },
  };
}
