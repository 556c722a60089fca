// The variables at one step of a counterexample. Those that the step changes or uses come first.

// For each variable, the positions at which it gets a new value, and those values.
function variableHistories(example, steps) {
  const histories = new Map();
  steps.forEach((step, position) => {
    for (const [name, value] of Object.entries((position ? step.changes : example.initial) ?? {})) {
      if (!histories.has(name)) histories.set(name, []);
      const history = histories.get(name);
      if (history.at(-1)?.value !== value) history.push({ position, value });
    }
  });
  return histories;
}

function lastAtOrBefore(history, position) {
  let [low, high] = [-1, history.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (history[middle].position <= position) low = middle;
    else high = middle - 1;
  }
  return low;
}

// Fields and the words of strings are no names.
function namesIn(code) {
  return code.replace(/"(\\.|[^"\\])*"?|\.\w+/g, ' ').match(/[A-Za-z_]\w*/g) ?? [];
}

function macroBodies(sources) {
  const lines = Object.values(sources).join('\n').replace(/\\\r?\n/g, ' ');
  const definitions = lines.matchAll(/^[ \t]*#[ \t]*define[ \t]+(\w+)(.*)/gm);
  return new Map([...definitions].map(([, name, body]) => [name, body]));
}

// Tells whether the step mentions a variable, such as `n`, `a[2].next` or `P(1):i`.
function usedBy(index, position, macros) {
  const step = index.steps[position];
  const names = new Set(namesIn(position > 0 ? (step.text ?? '') : ''));
  for (const name of names) namesIn(macros.get(name) ?? '').forEach((inner) => names.add(inner));
  const process = index.names[index.laneOf.get(step.process)];
  return (variable) => {
    const [, owner = process, root] = variable.match(/^(?:(.*\(\d+\)):)?(\w*)/);
    return owner === process && names.has(root);
  };
}

function variableRow(spec, name, ...value) {
  return html(spec, html('span.name', name), html('span.value', value));
}

// TLA+ also tells which parts of a large value have changed.
function partRows({ parts = {}, changes = {} }) {
  return Object.entries(parts)
    .filter(([name, value]) => changes[name] !== value)
    .map(([name, value]) => variableRow('div.changed', name, value));
}

function statePane(index, histories, sources) {
  const macros = macroBodies(sources);
  const pane = html('div.state', { tabindex: 0 });
  const show = (position) => {
    const uses = usedBy(index, position, macros);
    const [changed, used, usedElements, others] = [[], [], [], []];
    for (const [name, history] of histories) {
      const at = lastAtOrBefore(history, position);
      if (at < 0) continue;
      const { value } = history[at];
      if (position > 0 && history[at].position === position) {
        const old = history[at - 1]?.value;
        const before = old?.length < 24 && [html('del', old), ' → '];
        changed.push(variableRow('div.changed', name, before, value));
      } else if (uses(name)) {
        (name.includes('[') ? usedElements : used).push(variableRow('div.used', name, value));
      } else {
        others.push(variableRow('div', name, value));
      }
    }
    fill(pane, partRows(index.steps[position]), changed, used, usedElements, others);
    pane.scrollTop = 0;
  };
  return { element: html('div.pane.variables', html('h4', 'Variables'), pane), show };
}
