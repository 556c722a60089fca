// The table of students and exercises.

const BY_NAME = new Intl.Collator(undefined, { numeric: true });
const GRID_MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const GRID_JUMPS = { PageUp: [-20, 0], PageDown: [20, 0], Home: [0, -1e6], End: [0, 1e6] };

function gridRow(student, index) {
  const cell = (mark) => {
    const tone = markTone(mark);
    const text = tone === 'part' || !isPresent(mark.score) ? number(mark.score) : SIGNS[tone];
    const title = `${mark.task}: ${scoreText(mark)}. ${mark.detail}`;
    return html(
      `td.${tone}`,
      pageLink(
        { student: student.student, task: mark.task },
        { tabindex: -1, title },
        text,
        (mark.confirm || mark.override) && '*',
      ),
    );
  };
  return html(
    'tr',
    html(
      'th',
      { scope: 'row' },
      pageLink({ student: student.student }, { tabindex: index ? -1 : 0 }, studentName(student)),
      student.late && html('span.tag', 'late'),
    ),
    html('td.total', number(student.score)),
    student.exercises.map(cell),
  );
}

// The table is one stop of the Tab key, and the arrows move within it.
function moveInGrid(event) {
  const move = GRID_MOVES[event.key] ?? GRID_JUMPS[event.key];
  const from = event.target.closest('a');
  if (!move || !from) return;
  event.preventDefault();
  const table = from.closest('table');
  const cell = from.closest('th, td');
  const row = table.rows[clamp(cell.parentNode.rowIndex + move[0], 0, table.rows.length - 2)];
  const column = clamp(cell.cellIndex + move[1], 0, row.cells.length - 1);
  const onward = move[1] < 0 && row.rowIndex > 0 ? column - 1 : 2;
  const to = row.cells[column].querySelector('a') ?? row.cells[onward].querySelector('a');
  table.querySelector('a[tabindex="0"]').tabIndex = -1;
  to.tabIndex = 0;
  to.focus({ preventScroll: true });
  // The headings stay in place, and must not cover it.
  table.parentNode.style.scrollPadding =
    `${table.tHead.offsetHeight + 4}px 0 ${table.tFoot.offsetHeight + 4}px ` +
    `${row.cells[0].offsetWidth}px`;
  to.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

function gridTable(students, shares) {
  if (!students.length) return html('p.empty', { role: 'status' }, 'No student matches.');
  const body = html('tbody');
  const heading = ({ exercise }) =>
    html(
      'th.exercise',
      { scope: 'col', title: exercise.title ?? exercise.task },
      pageLink({ task: exercise.task }, { tabindex: -1 }, exercise.task),
    );
  const table = html(
    shares.length > 6 ? 'table.upright' : 'table',
    { onkeydown: moveInGrid },
    html(
      'thead',
      html(
        'tr',
        html('th', { scope: 'col' }, 'Student'),
        html('th', { scope: 'col' }, 'Total'),
        shares.map(heading),
      ),
    ),
    body,
    html(
      'tfoot',
      html(
        'tr',
        html('th', { scope: 'row' }, 'Class mean'),
        html('td'),
        shares.map(({ share }) => html('td', percent(share))),
      ),
    ),
  );
  return [html('div.grid', { tabindex: 0 }, table), paged(body, students, 200, gridRow)];
}

function shownStudents({ students, attention }) {
  const matches = matcher(address().get('search') ?? '');
  const listed = new Set(attention.map((entry) => entry.student));
  const score = (student) => student.score ?? -1;
  const names = (student) =>
    [student, ...(student.members ?? [])].flatMap((who) => [who.student, who.name, who.roster_id]);
  return students
    .filter((student) => address().get('show') !== 'waiting' || listed.has(student.student))
    .filter((student) => !matches || matches(searchable(...names(student))))
    .sort(
      address().get('sort') === 'name'
        ? (a, b) => BY_NAME.compare(studentName(a), studentName(b))
        : (a, b) => score(a) - score(b),
    );
}

function gridSection(data, shares) {
  const holder = html('div');
  const draw = () => fill(holder, gridTable(shownStudents(data), shares));
  const change = (fields) => {
    history.replaceState(null, '', addressWith(fields));
    holder.dispatchEvent(new Event('viewchange', { bubbles: true }));
    draw();
  };
  const chooser = (name, key, options) =>
    choice(name, options, (value) => change({ [key]: value }), address().get(key) ?? '');
  draw();
  const key = [
    ['good', '✓', 'full marks'],
    ['part', '0.5', 'some'],
    ['bad', '✕', 'none'],
    ['none', '–', 'missing'],
    ['warn', '!', 'invalid or ambiguous'],
    ['warn', '?', 'undecided or held'],
    ['none', '*', 'to confirm, or set by hand'],
  ];
  return section(
    'Students',
    number(data.students.length),
    html(
      'div.toolbar.screen',
      chooser('Order', 'sort', [
        ['', 'Lowest first'],
        ['name', 'By name'],
      ]),
      chooser('Students', 'show', [
        ['', 'All'],
        ['waiting', 'To look at'],
      ]),
      searchBox('Search students', (_, search) => change({ search }), address().get('search')),
    ),
    holder,
    html(
      'ul.legend',
      key.map(([tone, text, meaning]) => html('li', html(`span.badge.${tone}`, text), meaning)),
    ),
  );
}
