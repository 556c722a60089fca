// The pieces that all pages share.

// A tone is good, part, bad, warn or none. Its sign says the same as its colour.
const SIGNS = { good: '✓', part: '◐', bad: '✕', warn: '!', none: '–' };
const MOST_PRINTED = 5000;

function sign(tone) {
  return html('span.sign', { 'aria-hidden': 'true' }, SIGNS[tone]);
}

function badge(tone, text) {
  return html(`span.badge.${tone}`, sign(tone), text);
}

function button(label, onclick, attributes = {}) {
  return html('button', { type: 'button', onclick, ...attributes }, label);
}

function toggleTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme
    ? root.dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = dark ? 'light' : 'dark';
}

function pageHeader(kicker, title, facts = [], actions) {
  return html(
    'header.masthead',
    html(
      'div',
      kicker && html('p.kicker', kicker),
      html('h1', { tabindex: -1 }, title),
      html(
        'p.facts',
        facts.filter(isPresent).map((fact) => html('span', fact)),
      ),
    ),
    actions && html('div.actions.screen', actions),
  );
}

function runFacts(data) {
  const took = data.finished_at && parseTime(data.finished_at) - parseTime(data.created_at);
  return [
    data.user,
    localTime(data.created_at),
    took > 1000 && `took ${duration(took)}`,
    data.direct && 'traces decided directly, without SPIN',
  ];
}

function stateBanner(data) {
  if (data.state === 'done') return null;
  return html(
    'p.banner',
    sign('warn'),
    data.state === 'cancelled'
      ? 'This run was cancelled, so some of its work has no verdict.'
      : 'This run had not finished when the report was made, so results are missing.',
  );
}

function section(title, aside, ...children) {
  return html('section', html('h2', title, aside && html('small', aside)), children);
}

function tile(tone, value, label) {
  return html(`div.tile.${tone}`, html('strong', value), html('span', label));
}

// `pairs` are [label, content]; those without content are left out.
function fields(pairs) {
  const shown = pairs.filter(([, content]) => isPresent(content) && content.length !== 0);
  return (
    shown.length > 0 &&
    html(
      'dl.fields',
      shown.map(([label, content]) => [html('dt', label), html('dd', content)]),
    )
  );
}

// Left alone, a line could break in the middle of an arrow.
function formulaText(text) {
  return (
    text &&
    html(
      'code',
      text.split(/(<?->)/).map((part, i) => (i % 2 ? html('span.whole', part) : part)),
    )
  );
}

// Messages put formulas between backticks.
function sentence(text) {
  return text?.split(/`([^`]+)`/).map((part, i) => (i % 2 ? html('code.quoted', part) : part));
}

function noteList(notes) {
  return (
    notes?.length > 0 &&
    html(
      'ul.notes',
      notes.map((note) => html('li', sentence(note))),
    )
  );
}

// A row that opens. Its body is built when it is first needed.
function disclosure(spec, summary, makeBody, open) {
  const details = html(`details.${spec}`, html('summary', summary));
  const expand = () => {
    if (details.children.length === 1) details.append(html('div.body', makeBody()));
    details.open = true;
  };
  details.addEventListener('toggle', () => details.open && expand());
  details.addEventListener('expand', expand);
  if (open) expand();
  return details;
}

// Fills `container` with the first `size` items; returns the button that adds more, if any.
function paged(container, items, size, draw) {
  let shown = 0;
  const more = button(
    '',
    () => {
      const last = container.lastElementChild;
      show(4 * size);
      last.nextElementSibling.querySelector('summary, a')?.focus();
    },
    { class: 'more' },
  );
  const show = (count) => {
    const end = Math.min(shown + count, items.length);
    for (; shown < end; shown++) container.append(draw(items[shown], shown));
    more.textContent = `${number(shown)} of ${number(items.length)} shown. Show more`;
    more.hidden = shown === items.length;
  };
  more.addEventListener('expand', () => show(MOST_PRINTED - shown));
  show(size);
  return more;
}

function rowList(items, size, draw) {
  const rows = html('div.rows');
  return [rows, paged(rows, items, size, draw)];
}

// Radio buttons; `options` are [value, label], and the first is chosen unless told otherwise.
function choice(name, options, onchange, chosen = options[0][0]) {
  return html(
    'div.choice',
    { role: 'radiogroup', 'aria-label': name },
    options.map(([value, label]) =>
      html(
        'label',
        html('input', {
          type: 'radio',
          name,
          value,
          checked: value === chosen,
          autocomplete: 'off',
          onchange: () => onchange(value),
        }),
        html('span', label),
      ),
    ),
  );
}

// A test of whether a `searchable` text holds every word typed; null if there is none.
function matcher(typed) {
  const words = searchable(typed).split(/\s+/).filter(isPresent);
  return words.length ? (text) => words.every((word) => text.includes(word)) : null;
}

// Calls back with the matcher and the text.
function searchBox(label, onchange, value) {
  return html('input.search', {
    type: 'search',
    placeholder: `${label}  ( / )`,
    'aria-label': label,
    autocomplete: 'off',
    value,
    oninput: ({ target }) => onchange(matcher(target.value), target.value),
  });
}

// Letters that Unicode does not split into a base and an accent.
const STROKED = { ł: 'l', ø: 'o', đ: 'd', ı: 'i', ß: 'ss' };

function searchable(...texts) {
  return texts
    .join(' ')
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[łøđıß]/g, (letter) => STROKED[letter]);
}
