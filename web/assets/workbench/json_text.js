// A task file as a tree that knows its places, so that a part can be marked or replaced while the
// rest, with its comments and layout, stays as it was typed.

const JSON_TOKEN = /\/\/.*|\/\*[^]*?\*\/|("(?:[^\\"\n]|\\.)*"|[^\s"/,:[\]{}\u200b]+|[^\s\u200b])/g;
const DEEPEST_JSON = 64;

function jsonNode(tokens, depth) {
  const take = () => tokens.pop() ?? { text: '' };
  const next = (text) => tokens.at(-1)?.text === text && take();
  const { text, from, to } = take();
  const closer = { '{': '}', '[': ']' }[text];
  if (!closer || depth > DEEPEST_JSON) return { from, to, value: JSON.parse(text) };
  const parts = new Map();
  for (let more = true; ; more = next(',')) {
    const end = next(closer);
    if (end) {
      const values = [...parts].map(([key, part]) => [key, part.value]);
      const value = text === '{' ? Object.fromEntries(values) : values.map(([, item]) => item);
      return { from, to: end.to, parts, value };
    }
    const key = text === '{' ? take() : { text: String(parts.size), from: tokens.at(-1)?.from };
    if (!more || (text === '{' && !next(':'))) throw new SyntaxError('not JSON');
    parts.set(String(JSON.parse(key.text)), { ...jsonNode(tokens, depth + 1), start: key.from });
  }
}

// Each node has its `value`, the offsets `from` and `to`, that of its key as `start`, and its
// `parts` by key or index. Null if the text is no JSON.
function readJson(text) {
  const tokens = [...text.matchAll(JSON_TOKEN)]
    .filter((match) => match[1])
    .map(({ 0: token, index }) => ({ text: token, from: index, to: index + token.length }))
    .reverse();
  try {
    const root = jsonNode(tokens, 0);
    return tokens.length ? null : root;
  } catch (error) {
    return null;
  }
}

function jsonPart(node, path) {
  return path.reduce((outer, key) => outer?.parts?.get(String(key)), node);
}

// What separates the last part of an object or list from one that is added.
function jsonGap(text, last) {
  const indent = /\n[ \t]*$/.exec(text.slice(Math.max(last.start - 200, 0), last.start));
  return `,${indent?.[0] ?? ' '}`;
}

// The edit that gives the part at `path` the text `written`, adds it, or for null removes it.
function jsonChange(text, root, path, written) {
  const outer = jsonPart(root, path.slice(0, -1));
  const part = jsonPart(root, path);
  const parts = [...outer.parts.values()];
  if (part && written !== null) return { from: part.from, to: part.to, text: written };
  if (part) {
    const at = parts.indexOf(part);
    return at > 0
      ? { from: parts[at - 1].to, to: part.to, text: '' }
      : { from: part.start, to: parts[1]?.start ?? outer.to - 1, text: '' };
  }
  if (written === null) return null;
  const key = Array.isArray(outer.value) ? '' : `${JSON.stringify(path.at(-1))}: `;
  const last = parts.at(-1);
  const at = last?.to ?? outer.from + 1;
  return { from: at, to: at, text: `${last ? jsonGap(text, last) : ''}${key}${written}` };
}

// On one line, with a space after each comma and colon.
function jsonLine(value) {
  return JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => (comma ? ', ' : ''));
}
