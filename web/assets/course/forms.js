// What the course's pages share: forms with files, and dates.

const DAY_MS = 24 * 3600 * 1000;

function assignmentPath(name, ...rest) {
  return ['assignments', encodeURIComponent(name), ...rest].join('/');
}

async function loadAssignment(name, signal) {
  const { assignments } = await api('assignments', null, signal);
  const found = assignments.find((each) => each.name === name);
  if (!found) throw refusal(`There is no assignment "${name}".`);
  return found;
}

function addStaffView(view) {
  addView({ under: 'assignments', forStaff: true, ...view });
}

function backToAssignments() {
  return viewLink('assignments', {}, '‹ Assignments');
}

function viewButton(view, keys, label, primary) {
  return html(primary ? 'a.button.primary' : 'a.button', { href: viewAddress(view, keys) }, label);
}

function downloadLink(spec, path, ...children) {
  return html(spec, { href: `api/${path}`, download: ' ' }, children);
}

function dueText(due) {
  if (!due) return 'no due date';
  const ms = parseTime(due) - Date.now();
  const units = [
    ['day', DAY_MS],
    ['hour', DAY_MS / 24],
    ['minute', 60000],
  ];
  const [unit, size] = units.find(([, each]) => Math.abs(ms) >= 2 * each) ?? units.at(-1);
  const distance = new Intl.RelativeTimeFormat('en').format(Math.trunc(ms / size), unit);
  return `due ${localTime(due)} (${distance})`;
}

function assignmentFacts({ due, late_penalty: penalty, group }) {
  return [
    dueText(due),
    penalty > 0 && `late work loses ${number(penalty)}% a day`,
    group && `in the group ${group}`,
  ];
}

function dateInput(name) {
  return html('input', { name, type: 'datetime-local' });
}

// With its zone, which may not be the server's.
function chosenDate(input) {
  return input.value ? new Date(input.value).toISOString() : null;
}

function checkbox(label, attributes) {
  const input = html('input', { type: 'checkbox', ...attributes });
  return Object.assign(html('label.checkbox', input, html('span', label)), { input });
}

// A place to drop or choose files, which it keeps as `files`, a list of [path, File].
// It takes a `single` file, or else several or a folder, for which with `unpacks` a zip will do.
function fileField(name, label, { hint, single, unpacks, accept, onchange } = {}) {
  const status = html('span.chosen', { role: 'status' });
  const take = (found) => {
    if (single && found.length > 1) throw refusal(`${label}: choose one file.`);
    const { folder, files } = withoutFolder(found);
    Object.assign(element, { folder, files });
    const names = files.slice(0, 4).map(([path]) => path);
    const some = names.join(', ') + (files.length > names.length ? ', …' : '');
    const what = single ? 'a file' : 'files or a folder';
    if (!files.length) fill(status, `Drop ${what} here`);
    else fill(status, files.length > 1 && `${counted(files.length, 'file')}: `, some);
    element.classList.toggle('filled', files.length > 0);
    clear.hidden = !files.length;
  };
  const change = async (found) => {
    take(unpacks ? await unpackedIfAlone(found) : found);
    onchange?.();
  };
  const clear = iconButton('close', `Clear: ${label}`, () => change([]));
  const choose = (text, attributes) =>
    button(text, () => chooseFiles(change, attributes), { 'aria-label': `${label}: ${text}` });
  const element = html(
    'div.field',
    { role: 'group', 'aria-label': label, 'data-name': name },
    html('span', label),
    acceptDrops(
      html(
        'div.drop',
        icon('upload'),
        status,
        clear,
        choose(single ? 'Choose a file' : 'Choose files', { multiple: !single, accept }),
        !single && choose('Choose a folder', { webkitdirectory: true }),
      ),
      change,
    ),
    hint && html('small', sentence(hint)),
  );
  take([]);
  return element;
}

// `submit` gets the `value` of the button that was pressed. A refusal stays on the form.
function workForm(content, buttons, submit) {
  const trouble = html('div.trouble');
  const actions = html('div.actions', buttons);
  const onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = 'true';
    fill(trouble);
    try {
      await submit(event.submitter?.value);
    } catch (error) {
      showFailure(error, trouble);
    }
    form.removeAttribute('aria-busy');
  };
  const form = html('form.card.work', { onsubmit }, content, trouble, actions);
  return form;
}

// `draw` gives the cells of one item.
function plainTable(headings, items, draw, size = 100) {
  const cells = (tag, row) =>
    html(
      'tr',
      row.map((cell) => html(tag, cell)),
    );
  const body = html('tbody');
  const more = paged(body, items, size, (item) => cells('td', draw(item)));
  const table = html('table.plain', html('thead', cells('th', headings)), body);
  return [html('div.rows.table', { tabindex: 0 }, table), more];
}
