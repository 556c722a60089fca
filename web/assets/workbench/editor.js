// The text editor. Each file keeps its own document, with its cursor, marks and history.

// Where a line of `before` is in `after`; null if it lies among the changes.
function lineAfterEdits(before, after, line) {
  const [old, now] = [before, after].map((text) => text.split(/\r\n?|\n/));
  const shift = now.length - old.length;
  const same = (at, by) => old[at] === now[at + by];
  if (range(0, line).every((at) => same(at, 0))) return line;
  if (range(line - 1, old.length).every((at) => same(at, shift))) return line + shift;
  return shift === 0 && same(line - 1, 0) ? line : null;
}

function indentWithTab(view) {
  if (view.somethingSelected()) view.execCommand('indentMore');
  else view.execCommand(view.getOption('indentWithTabs') ? 'insertTab' : 'insertSoftTab');
}

// `onEdit(path)` follows each change, which is saved by then.
function createEditor(project, onEdit) {
  const element = html('div.editor');
  const documents = new Map();

  const view = CodeMirror(element, {
    lineNumbers: true,
    lineWrapping: true,
    matchBrackets: true,
    smartIndent: false,
    inputStyle: 'textarea',
    extraKeys: {
      Tab: indentWithTab,
      'Shift-Tab': 'indentLess',
      'Ctrl-/': 'toggleComment',
      'Cmd-/': 'toggleComment',
    },
  });
  // After Escape, Tab leaves the editor.
  let escaped = false;
  view.on('keydown', (_, event) => {
    if (event.key === 'Tab') event.codemirrorIgnore = escaped;
    else if (event.key !== 'Shift') escaped = event.key === 'Escape';
  });
  view.on('blur', () => (escaped = false));
  // A wrapped line goes on further in than it began.
  view.on('renderLine', (_, { text }, row) => {
    const columns = Math.min(CodeMirror.countColumn(text, null, view.getOption('tabSize')), 24) + 2;
    row.style.textIndent = `-${columns}ch`;
    row.style.paddingLeft = `calc(${columns}ch + 4px)`;
  });

  const refit = () => {
    view.refresh();
    if (view.hasFocus()) view.scrollIntoView(null, 20);
  };
  new ResizeObserver(() => requestAnimationFrame(refit)).observe(element);

  const documentOf = (path) => {
    if (!documents.has(path)) {
      const doc = new CodeMirror.Doc(fileText(project, path), kindOf(path).mode);
      doc.on('change', (_, { origin }) => {
        if (origin !== 'stored') saveFile(project, path, doc.getValue());
        onEdit(path);
      });
      documents.set(path, doc);
    }
    return documents.get(path);
  };
  let unmark = () => {};
  return {
    element,
    view,
    documentOf,
    open(path) {
      const doc = documentOf(path);
      if (view.getDoc() === doc) return;
      view.swapDoc(doc);
      const tabs = kindOf(path).mode === 'promela' && !/^ {2,}\w/m.test(doc.getValue());
      view.setOption('indentWithTabs', tabs);
      view.setOption('indentUnit', tabs ? 4 : 2);
      view.setOption('screenReaderLabel', `${path}. Escape and then Tab leaves the editor.`);
    },
    // After files were changed by other means than typing here.
    takeStored() {
      for (const [path, doc] of documents) {
        const text = fileText(project, path)?.replace(/\r\n?/g, '\n');
        const [start, end] = [CodeMirror.Pos(0, 0), CodeMirror.Pos(doc.lineCount(), 0)];
        if (text === undefined) documents.delete(path);
        else if (text !== doc.getValue()) doc.replaceRange(text, start, end, 'stored');
      }
    },
    // Lights up one line, or none.
    markLine(path, line, failing) {
      unmark();
      const name = failing ? 'failing-line' : 'step-line';
      const doc = path && documentOf(path);
      const handle = doc && line <= doc.lineCount() && doc.addLineClass(line - 1, 'wrap', name);
      unmark = () => handle && doc.removeLineClass(handle, 'wrap', name);
    },
    // Moves the editor's text alone, never the page.
    scrollToLine(line) {
      const { top, clientHeight } = view.getScrollInfo();
      const y = view.heightAtLine(line - 1, 'local');
      if (y < top + 20 || y > top + clientHeight - 50) view.scrollTo(null, y - clientHeight / 2);
    },
  };
}
