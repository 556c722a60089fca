// Errors and warnings about a source file, each with its line and a caret under the place.

const SEVERITY_TONES = { error: 'bad', warning: 'warn' };

function quotedLine({ source, line, caret = 0, length = 1 }) {
  const characters = [...source];
  const end = caret + Math.max(length, 1);
  return html(
    'div.excerpt',
    html('span.line-number', line),
    html(
      'code',
      characters.slice(0, caret).join(''),
      html(
        'mark',
        characters.slice(caret, end).join('') || ' ',
        html('span.caret', { 'aria-hidden': 'true' }, '^'),
      ),
      characters.slice(end).join(''),
    ),
  );
}

function diagnosticBlock(diagnostic) {
  const { severity, message, file, line, column, source, notes = [] } = diagnostic;
  return html(
    `div.diagnostic.${SEVERITY_TONES[severity] ?? 'none'}`,
    html(
      'p',
      html('code', [file, line, line && column].filter(isPresent).join(':')),
      ' ',
      html('strong', `${severity}:`),
      ' ',
      sentence(message),
    ),
    isPresent(source) && quotedLine(diagnostic),
    notes.map(diagnosticBlock),
  );
}

// Each warning is among the notes too, without its line.
function notesBeside(diagnostics, notes) {
  const repeats = (note) => diagnostics.some((diagnostic) => diagnostic.as_note === note);
  return notes?.filter((note) => !repeats(note));
}
