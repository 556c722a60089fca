// The overview of a graded class.

const SPREAD_BINS = 10;

function classTiles({ students, max }) {
  const scores = students
    .map((student) => student.score)
    .filter(isPresent)
    .sort((a, b) => a - b);
  const middle = (scores.length - 1) / 2;
  const median = (scores[Math.floor(middle)] + scores[Math.ceil(middle)]) / 2;
  const waiting = sum(students, (student) => student.exercises.filter(needsTeacher).length);
  return html(
    'div.tiles',
    scores.length > 0 && [
      tile(
        'plain',
        number(sum(scores, (score) => score) / scores.length),
        `mean, out of ${number(max)}`,
      ),
      tile('plain', number(median), 'median'),
      tile('plain', `${number(scores[0])}–${number(scores.at(-1))}`, 'lowest to highest'),
    ],
    tile(
      waiting ? 'warn' : 'plain',
      number(waiting),
      waiting === 1 ? 'mark to look at' : 'marks to look at',
    ),
  );
}

function spreadPicture(bins, max, width) {
  const [top, base, edge] = [20, 150, 18];
  const x = (bin) => edge + (bin * (width - 2 * edge)) / SPREAD_BINS;
  const most = Math.max(...bins, 1);
  return picture(
    width,
    base + 22,
    `Students in each tenth of the marks: ${bins.join(', ')}`,
    bins.map((count, bin) => {
      const y = base - (count / most) * (base - top);
      return (
        count > 0 && [
          svg('rect.bar', { x: x(bin) + 2, y, width: x(1) - x(0) - 4, height: base - y, rx: 2 }),
          svg('text.amount', { x: x(bin + 0.5), y: y - 6 }, count),
        ]
      );
    }),
    svg('path.axis', { d: `M${x(0)} ${base}H${x(SPREAD_BINS)}` }),
    range(0, SPREAD_BINS / 2 + 1).map((i) =>
      svg('text.tick', { x: x(2 * i), y: base + 17 }, number((max * 2 * i) / SPREAD_BINS)),
    ),
  );
}

function spreadSection({ students, max }) {
  const bins = Array(SPREAD_BINS).fill(0);
  const decided = students.filter((student) => isPresent(student.score));
  for (const { score } of decided)
    bins[clamp(Math.floor((score * SPREAD_BINS) / max || 0), 0, SPREAD_BINS - 1)]++;
  const canvas = html('div');
  const undecided = students.length - decided.length;
  return section(
    'Spread of marks',
    undecided > 0 && `without ${number(undecided)} undecided`,
    html(
      'figure.card',
      onWidth(canvas, (width) => fill(canvas, spreadPicture(bins, max, width))),
    ),
  );
}

// The mean share of each exercise's points, over the decided marks.
function exerciseShares({ students, exercises }) {
  return exercises.map((exercise, i) => {
    const marks = students
      .map((student) => student.exercises[i])
      .filter((mark) => isPresent(mark.score));
    return { exercise, share: sum(marks, (mark) => mark.score) / (marks.length * exercise.max) };
  });
}

function percent(share) {
  return Number.isFinite(share) ? `${Math.round(100 * share)}%` : '?';
}

function hardestSection(shares) {
  const hardest = shares
    .filter(({ share }) => Number.isFinite(share))
    .sort((a, b) => a.share - b.share);
  return section(
    'Hardest exercises',
    'share of points earned',
    html(
      'div.card.hardest',
      hardest.slice(0, 6).map(({ exercise, share }) => {
        const level = html('span');
        level.style.width = percent(share);
        return [
          html('span.name', { title: exercise.task }, exercise.task),
          html('span.meter', level),
          percent(share),
        ];
      }),
    ),
  );
}

function gridRow(student) {
  const cell = (mark) => {
    const tone = markTone(mark);
    const text = tone === 'part' || !isPresent(mark.score) ? number(mark.score) : SIGNS[tone];
    const title = `${mark.task}: ${scoreText(mark)}. ${mark.detail}`;
    return html(
      `td.${tone}`,
      html(
        'a',
        { href: studentLink(student.student, mark.task), tabindex: -1, title },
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
      html('a', { href: studentLink(student.student) }, studentName(student)),
      student.late && html('span.tag', 'late'),
    ),
    html('td.total', number(student.score)),
    student.exercises.map(cell),
  );
}

function gridTable(students, shares) {
  if (!students.length) return html('p.empty', { role: 'status' }, 'No student matches.');
  const body = html('tbody');
  const upright = shares.length > 6;
  const table = html(
    upright ? 'table.upright' : 'table',
    html(
      'thead',
      html(
        'tr',
        html('th', { scope: 'col' }, 'Student'),
        html('th', { scope: 'col' }, 'Total'),
        shares.map(({ exercise }) =>
          html(
            'th.exercise',
            { scope: 'col', title: exercise.title ?? exercise.task },
            html('span', exercise.task),
          ),
        ),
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

function gridSection({ students }, shares) {
  const score = (student) => student.score ?? -1;
  const views = {
    lowest: () => [...students].sort((a, b) => score(a) - score(b)),
    name: () => students,
    waiting: () => students.filter((student) => student.exercises.some(needsTeacher)),
  };
  const filter = { view: 'lowest', matches: null };
  const holder = html('div');
  const refilter = (change) => {
    const { view, matches } = Object.assign(filter, change);
    fill(
      holder,
      gridTable(
        views[view]().filter(
          (student) =>
            !matches ||
            matches(searchable(student.student, student.name, student.id, student.email)),
        ),
        shares,
      ),
    );
  };
  refilter({});
  const key = [
    ['good', '✓', 'full marks'],
    ['part', '0.5', 'some'],
    ['bad', '✕', 'none'],
    ['none', '–', 'missing'],
    ['warn', '!', 'invalid or ambiguous'],
    ['warn', '?', 'undecided'],
    ['none', '*', 'to confirm, or changed by hand'],
  ];
  return section(
    'Students',
    number(students.length),
    html(
      'div.toolbar.screen',
      choice(
        'Students',
        [
          ['lowest', 'Lowest first'],
          ['name', 'By name'],
          ['waiting', 'To look at'],
        ],
        (view) => refilter({ view }),
      ),
      searchBox('Search students', (matches) => refilter({ matches })),
    ),
    holder,
    html(
      'ul.legend',
      key.map(([tone, text, meaning]) => html('li', html(`span.badge.${tone}`, text), meaning)),
    ),
  );
}

function wrongAnswersSection({ exercises }) {
  const groups = exercises
    .flatMap((exercise) => (exercise.groups ?? []).map((group) => ({ exercise, group })))
    .sort((a, b) => b.group.count - a.group.count);
  const draw = ({ exercise, group }, i) =>
    disclosure(
      'row',
      [
        html('span.badge.none', `${number(group.count)} ×`),
        html('span.name', exercise.task),
        html('span.detail', formulaText(group.formula)),
        html('span.count', group.relation),
      ],
      () => [
        fields([
          ['Reference', formulaText(exercise.formula)],
          ['Meaning', RELATIONS[group.relation]],
          ['Likely mistake', sentence(group.misconception)],
          [
            'Students',
            group.students.map((name) => [
              html('a', { href: studentLink(name, exercise.task) }, name),
              ' ',
            ]),
          ],
        ]),
        witnessFigure(group),
      ],
      i === 0,
    );
  return (
    groups.length > 0 &&
    section('Commonest wrong answers', 'grouped by meaning', rowList(groups, 10, draw))
  );
}

function changesSection({ changes, previous }) {
  const draw = (change) =>
    html(
      'div.change',
      html(
        'a',
        { href: studentLink(change.student, change.task) },
        `${change.student} / ${change.task}`,
      ),
      html('strong', `${number(change.before)} → ${number(change.after)}`),
      html('span', change.why),
    );
  return (
    changes?.length > 0 &&
    section(
      `Marks that moved since run ${previous}`,
      number(changes.length),
      rowList(changes, 10, draw),
    )
  );
}

function classTitle({ students, exercises }) {
  return `${counted(students.length, 'student')}, ${counted(exercises.length, 'exercise')}`;
}

function classPage(data) {
  const shares = exerciseShares(data);
  return [
    pageHeader(`spind · run ${data.run} · ${data.label ?? 'graded class'}`, classTitle(data), [
      data.course,
      ...runFacts(data),
    ]),
    stateBanner(data),
    classTiles(data),
    noteList(data.notes),
    html('div.pair', spreadSection(data), hardestSection(shares)),
    changesSection(data),
    gridSection(data, shares),
    wrongAnswersSection(data),
    timelineSection(data.timeline),
  ];
}
