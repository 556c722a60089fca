// The overview of a graded class.

const SPREAD_BINS = 10;

function classTiles({ students, max, attention }) {
  const scores = students
    .map((student) => student.score)
    .filter(isPresent)
    .sort((a, b) => a - b);
  const middle = (scores.length - 1) / 2;
  const median = (scores[Math.floor(middle)] + scores[Math.ceil(middle)]) / 2;
  const waiting = attention.length;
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
      'to look at',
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
    undecided > 0 && `without ${number(undecided)} that have no total`,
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
          pageLink({ task: exercise.task }, { class: 'name', title: exercise.task }, exercise.task),
          html('span.meter', level),
          percent(share),
        ];
      }),
    ),
  );
}

function wrongAnswersSection({ exercises }) {
  const groups = exercises.flatMap(groupsOf).sort((a, b) => b.group.count - a.group.count);
  return (
    groups.length > 0 &&
    section('Commonest wrong answers', 'grouped by meaning', rowList(groups, 10, groupRow))
  );
}

function attentionSection({ attention }) {
  const draw = ({ student, task, text, check, commands = [] }) =>
    html(
      'div.attention',
      student && pageLink({ student, task }, {}, task ? `${student} / ${task}` : student),
      html('span', sentence(text)),
      check && html('small', `Check: ${check}`),
      commands.map((command) => html('code', command)),
    );
  return (
    attention.length > 0 &&
    section('To look at', number(attention.length), rowList(attention, 6, draw))
  );
}

function similarSection({ similar }) {
  const draw = ({ task, students, share }, pair) =>
    html(
      'div.change',
      pageLink({ pair }, {}, students.join(' and ')),
      html('strong', percent(share)),
      html('span', task),
    );
  return (
    similar.length > 0 &&
      section('Similar models', 'no mark depends on it', rowList(similar, 10, draw))
  );
}

function changesSection({ changes, previous }) {
  const draw = (change) =>
    html(
      'div.change',
      pageLink(
        { student: change.student, task: change.task },
        {},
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

// The first stops of the Tab key: a button for each section, which its number presses too.
function sectionMenu(sections) {
  const draw = (part, i) => {
    const heading = part.querySelector('h2');
    heading.tabIndex = -1;
    const go = () => {
      heading.focus({ preventScroll: true });
      heading.scrollIntoView();
    };
    return button([html('kbd', i + 1), heading.firstChild.textContent], go, { 'data-key': i + 1 });
  };
  return html('nav.toolbar.screen', { 'aria-label': 'Sections' }, sections.map(draw));
}

function classPage(data) {
  const shares = exerciseShares(data);
  const hardest = hardestSection(shares);
  const sections = [
    attentionSection(data),
    changesSection(data),
    gridSection(data, shares),
    wrongAnswersSection(data),
    similarSection(data),
    timelineSection(data.timeline),
  ].filter(isPresent);
  return [
    pageHeader(`spind · run ${data.run} · ${data.label ?? 'graded class'}`, classTitle(data), [
      data.course,
      ...runFacts(data),
    ]),
    sectionMenu([hardest, ...sections]),
    stateBanner(data),
    classTiles(data),
    html('div.pair', spreadSection(data), hardest),
    sections,
  ];
}

function detailPage(data) {
  const [name, task, pair] = ['student', 'task', 'pair'].map((key) => address().get(key));
  const student = data.students.find((each) => each.student === name);
  const exercise = data.exercises.find((each) => each.task === task);
  const back = pageLink({}, {}, '‹ The whole class');
  if (student) return studentPage(data, student, back, task);
  if (exercise) return exercisePage(data, exercise, back);
  return data.similar[pair] && pairPage(data.similar[pair], back);
}

// The overview stays in the document, so that it keeps its place. It follows the address until
// `signal` aborts.
function showClass(main, data, signal) {
  const viewOf = () => addressWith({ student: null, task: null, pair: null });
  const overview = html('div');
  const detail = html('div');
  fill(main, overview, detail);
  let view = null;
  let left = null;
  const route = () => {
    if (view !== viewOf()) fill(overview, classPage(data));
    view = viewOf();
    document.title = `Run ${data.run}: ${classTitle(data)}`;
    const page = detailPage(data);
    if (page && !overview.hidden) {
      const grid = overview.querySelector('div.grid');
      left = { y: scrollY, focus: document.activeElement, grid, gridY: grid?.scrollTop };
    }
    overview.hidden = Boolean(page);
    fill(detail, page);
    if (page) {
      scrollTo(0, 0);
      // After the diagrams have taken their room.
      queueMicrotask(() => (detail.querySelector('.wanted') ?? detail.querySelector('h1')).focus());
    } else if (left) {
      left.focus.focus({ preventScroll: true });
      left.grid?.scrollTo({ top: left.gridY });
      scrollTo(0, left.y);
    }
  };
  overview.addEventListener('viewchange', () => (view = viewOf()));
  addEventListener('hashchange', route, { signal });
  const onkeydown = ({ key, target, ctrlKey, altKey, metaKey }) => {
    if (ctrlKey || altKey || metaKey || takesText(target)) return;
    if (key === 'Escape' && overview.hidden) location.hash = view;
    else if (/^\d$/.test(key) && !overview.hidden)
      overview.querySelector(`[data-key="${key}"]`)?.click();
  };
  addEventListener('keydown', onkeydown, { signal });
  route();
}
