// Builds elements. Strings only ever become text nodes and attribute values, never markup.

// `spec` is a tag with classes, such as 'p.note'. An attribute named onEVENT is a listener.
// Children may be nested arrays; null, undefined, false and '' are left out.
function build(create, spec, rest) {
  const [tag, ...classes] = spec.split('.');
  const element = create(tag);
  if (classes.length) element.setAttribute('class', classes.join(' '));
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value);
  }
  return fill(element, rest);
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false && value !== '';
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (isPresent(child)) element.append(child);
  return element;
}

function html(spec, ...rest) {
  return build((tag) => document.createElement(tag), spec, rest);
}

function svg(spec, ...rest) {
  return build((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag), spec, rest);
}

function announce(element, type, detail) {
  element.dispatchEvent(new CustomEvent(type, { bubbles: true, detail }));
}

function picture(width, height, label, ...children) {
  const viewBox = `0 0 ${width} ${height}`;
  return svg('svg', { width, height, viewBox, role: 'img', 'aria-label': label }, children);
}

// Calls `draw` once the element is laid out, and again whenever its width changes.
function onWidth(element, draw) {
  let drawn = 0;
  const redraw = () => {
    if (element.clientWidth && element.clientWidth !== drawn) draw((drawn = element.clientWidth));
  };
  queueMicrotask(redraw);
  // Drawing changes the height, which an observer must not do from within its own call.
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(element);
  return element;
}

// The width of a character in the diagrams' font.
const CHARACTER = 7.3;

function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

function range(first, end) {
  return Array.from({ length: Math.max(end - first, 0) }, (_, i) => first + i);
}

function sum(items, value) {
  return items.reduce((total, item) => total + value(item), 0);
}

function largest(items, value) {
  return items.reduce((most, item) => Math.max(most, value(item)), 0);
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    const name = key(item);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(item);
  }
  return groups;
}

// The text on one line, cut to fit `pixels` of the diagrams' font.
function fitted(text, pixels) {
  const room = Math.max(Math.floor(pixels / CHARACTER), 2);
  const characters = [...text.slice(0, 8 * room).replace(/\s+/g, ' ')];
  return characters.length > room
    ? `${characters.slice(0, room - 1).join('')}…`
    : characters.join('');
}

const NUMBERS = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });

function number(value) {
  return isPresent(value) ? NUMBERS.format(value) : '?';
}

function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
}

function duration(ms) {
  if (ms >= 120000) return `${Math.round(ms / 60000)} min`;
  return ms >= 1000 ? `${+(ms / 1000).toPrecision(3)} s` : `${+ms.toPrecision(3)} ms`;
}

// The daemon's times are UTC, as "2030-01-31 12:00:00".
function parseTime(stamp) {
  return new Date(`${stamp.replace(' ', 'T')}Z`);
}

function localTime(stamp) {
  return parseTime(stamp).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}
