// A trace task as the diagram sees it, and the changes to its text that drawing makes. A change is
// a list of [path, text], where a null text removes the part.

const LONGEST_STATE_LIST = 56;

function isStateList(states) {
  return (
    Array.isArray(states) &&
    states.every((state) => state instanceof Object && !Array.isArray(state))
  );
}

// The task, if it has enough of a shape to be drawn.
function drawableTask(root) {
  const task = root?.value;
  const fits = (test) => isStateList(test?.prefix) && isStateList(test.loop ?? []);
  const named = Array.isArray(task?.predicates) && task.predicates.every((name) => name?.trim);
  const tests = task?.tests ?? [];
  return named && Array.isArray(tests) && tests.every(fits) ? { ...task, tests } : null;
}

// Its `states`, and the moment at which its `loop` starts, or null.
function lassoOf({ prefix, loop }) {
  return { states: [...prefix, ...(loop ?? [])], loop: loop?.length ? prefix.length : null };
}

function blankState(predicates) {
  return Object.fromEntries(predicates.map((name) => [name, 0]));
}

// The rows of the subformulas come from `judged`, the server's last trace of this test.
function drawnTrace({ predicates }, test, judged) {
  const { states, loop } = lassoOf(test);
  const all = loop === null ? [...states, {}] : states;
  const own = predicates.map((label) => ({
    label,
    predicate: true,
    values: all.map((state) => (state[label] === 1 || state[label] === true ? 1 : 0)).join(''),
  }));
  const whole = judged && !judged.first && judged.rows[0].values.length === judged.length;
  const derived = (whole ? judged.rows : []).filter((row) => !row.predicate);
  const rows = [...own, ...derived];
  return { length: all.length, loop: loop ?? states.length, moment: judged?.moment, rows };
}

function stateListText(states) {
  const line = jsonLine(states);
  if (line.length <= LONGEST_STATE_LIST) return line;
  return `[\n${states.map((state) => `        ${jsonLine(state)}`).join(',\n')}\n      ]`;
}

// A loop that would be empty or the whole trace is moved or dropped.
function lassoChange(index, { states, loop }) {
  const start = loop === null || states.length < 2 ? null : clamp(loop, 1, states.length - 1);
  return [
    [['tests', index, 'prefix'], stateListText(states.slice(0, start ?? states.length))],
    [['tests', index, 'loop'], start === null ? null : stateListText(states.slice(start))],
  ];
}

// The moment after the last, where all is 0, becomes a moment of its own when it is drawn on.
function toggleChange(task, index, moment, name) {
  const { states, loop } = lassoOf(task.tests[index]);
  if (moment === states.length) {
    const added = { ...blankState(task.predicates), [name]: 1 };
    return lassoChange(index, { states: [...states, added], loop });
  }
  const old = states[moment][name];
  const place = loop !== null && moment >= loop ? ['loop', moment - loop] : ['prefix', moment];
  return [[['tests', index, ...place, name], String(typeof old === 'boolean' ? !old : +!old)]];
}

// A new name in the place of one that has gone takes over its values.
function predicatesChange(task, names) {
  const source = (name, i) =>
    task.predicates.includes(name) || names.includes(task.predicates[i])
      ? name
      : task.predicates[i];
  const convert = (state) =>
    Object.fromEntries(names.map((name, i) => [name, state[source(name, i)] ?? 0]));
  const tests = task.tests.flatMap((test, index) => {
    const { states, loop } = lassoOf(test);
    return lassoChange(index, { states: states.map(convert), loop });
  });
  return [[['predicates'], jsonLine(names)], ...tests];
}

function newTestChange(task, hasTests) {
  let count = task.tests.length + 1;
  while (task.tests.some(({ name }) => name === `test_${count}`)) count++;
  const prefix = stateListText(range(0, 3).map(() => blankState(task.predicates)));
  const members = [`"name": "test_${count}"`, '"expected": true', `"prefix": ${prefix}`];
  const text = `{\n      ${members.join(',\n      ')}\n    }`;
  return [hasTests ? [['tests', task.tests.length], text] : [['tests'], `[\n    ${text}\n  ]`]];
}

// Makes the change as one step of the document's history.
function applyChange(doc, change) {
  const text = doc.getValue();
  const root = readJson(text);
  const edits = change
    .map(([path, written]) => jsonChange(text, root, path, written))
    .filter(isPresent)
    .sort((a, b) => a.from - b.from);
  const { from } = edits[0];
  const pieces = edits.map(
    (edit, i) => text.slice(edits[i - 1]?.to ?? from, edit.from) + edit.text,
  );
  doc.replaceRange(pieces.join(''), doc.posFromIndex(from), doc.posFromIndex(edits.at(-1).to));
}
