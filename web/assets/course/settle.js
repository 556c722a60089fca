// Staff settle marks one after another. The address names the `run`, and may name any mark by its
// `student` and `task`; otherwise the first that waits is shown.

const MOST_LISTED_LINES = 2000;

// What waited when the teacher went on to the view that is now drawn. A large class is then read
// once, and not again for each mark.
const passedOn = { run: null, waiting: null };

function isUnsettled(mark) {
  return mark.confirm || !isPresent(mark.score);
}

function unsettledMarks({ students }) {
  return students.flatMap(({ student, exercises }) =>
    exercises.filter(isUnsettled).map(({ task }) => ({ student, task })),
  );
}

function answerFile(run, mark, path, open) {
  const text = mark.files[path];
  const isText = !mark.not_text.includes(path) || /\.(pml|h|tla|cfg|json)$/i.test(path);
  const query = queryString({ task_id: mark.task_id, path });
  const link = downloadLink('a.button', `runs/${run}/file?${query}`, icon('download'), 'Download');
  const isCut = text.split('\n').length > MOST_LISTED_LINES;
  const isFlawed = (line) => mark.place?.file === path && mark.place.line === line;
  const body = () => [
    isText && listing(text, isFlawed, 1, MOST_LISTED_LINES),
    html(
      'div.actions',
      link,
      !isText && html('span.hint', 'This is not text, so it is not shown.'),
      isText && isCut && html('span.hint', `Only ${number(MOST_LISTED_LINES)} lines are shown.`),
    ),
  ];
  return disclosure('row', html('span.name', path), body, open);
}

// The student's files come first, and open.
function answerFiles(run, mark, exercise) {
  const hasModel = exercise.kind === 'model' || exercise.kind === 'property';
  const isTeachers = (path) =>
    /^(rubric|\.reference)\//.test(path) || (hasModel && path === `${mark.task}.json`);
  const paths = Object.keys(mark.files ?? {})
    .filter((path) => path !== '.keep')
    .sort((a, b) => isTeachers(a) - isTeachers(b));
  return paths.length
    ? rowList(paths, 20, (path) => answerFile(run, mark, path, !isTeachers(path)))
    : html('p.hint', 'No file was taken for an answer.');
}

function markEvidence(mark, exercise) {
  const tests = mark.tests?.map((test) => ({ ...test, evidence: test.result?.evidence }));
  return html('div.card.body', markBody({ ...mark, tests, sources: mark.files }, exercise));
}

// `decide` takes the request's name and its score and reason.
function decisionForm(mark, decide) {
  const offered = mark.confirm ? (mark.problem === 'held' ? mark.proposed : mark.score) : null;
  const score = html('input', {
    name: 'score',
    type: 'number',
    min: 0,
    max: mark.max,
    step: 'any',
    value: offered ?? mark.score,
  });
  const reason = html('input', { name: 'reason', autocomplete: 'off' });
  const accepts = () => isPresent(offered) && score.value === String(offered);
  const send = html('button.primary');
  const relabel = () => fill(send, accepts() ? `Confirm ${number(offered)}` : 'Set the mark');
  score.addEventListener('input', relabel);
  relabel();
  const submit = (pressed) => {
    const why = reason.value.trim();
    if (pressed === 'withdraw') return decide('override', null, why || 'withdrawn');
    if (accepts()) return decide('confirm', undefined, why);
    if (!score.value) throw refusal(`Give a score from 0 to ${number(mark.max)}.`);
    if (!why) throw refusal('Give a reason: the student reads it.');
    return decide('override', Number(score.value), why);
  };
  const form = workForm(
    [
      labelled(`Score, out of ${number(mark.max)}`, score),
      labelled('Reason, for the student', reason),
    ],
    [send, (mark.override || mark.confirmed) && html('button', { value: 'withdraw' }, 'Withdraw')],
    submit,
  );
  form.classList.add('decision');
  // A key that is held would confirm the next marks unseen.
  const ignoreHeld = (event) => event.key === 'Enter' && event.repeat && event.preventDefault();
  form.addEventListener('keydown', ignoreHeld);
  return form;
}

function drawAllSettled(main, book) {
  const { run } = book;
  const facts = [book.students.some((each) => each.handin) && 'Students see it after a release.'];
  const overview = viewButton('grading', { run }, 'Class overview', true);
  fill(main, pageHeader(backFromGrading(book), 'Every mark is settled', facts, overview));
}

async function drawSettle(main, signal) {
  const run = encodeURIComponent(address().get('run'));
  const known = passedOn.run === run && passedOn.waiting;
  passedOn.run = null;
  const book = known ? null : await api(`runs/${run}/marks`, null, signal);
  const waiting = known || unsettledMarks(book);
  const named = { student: address().get('student'), task: address().get('task') };
  const wanted = named.student && named.task ? named : waiting[0];
  if (!wanted) return drawAllSettled(main, book);
  const dossier = await api(`runs/${run}/dossier?${queryString(wanted)}`, null, signal);
  const [[student], [exercise]] = [dossier.students, dossier.exercises];
  const [mark] = student.exercises;
  // A colleague was quicker.
  if (known && !isUnsettled(mark)) return location.replace(viewAddress('settle', { run }));
  const place = waiting.findIndex(
    (each) => each.student === wanted.student && each.task === wanted.task,
  );
  const neighbour = (step) =>
    place >= 0 && waiting.length > 1 && waiting.at((place + step) % waiting.length);
  const goOn = (next, rest) => {
    Object.assign(passedOn, { run, waiting: rest });
    goTo('settle', { run, ...next });
  };
  const decide = async (request, score, reason) => {
    await api(`runs/${run}/${request}`, { ...wanted, score, reason });
    if (signal.aborted) return;
    if (place < 0) goTo('grading', { run, ...wanted });
    else if (neighbour(1)) goOn(neighbour(1), waiting.toSpliced(place, 1));
    else if (named.student) goTo('settle', { run });
    else await redrawView();
  };
  const standing = isPresent(mark.score) ? scoreText(mark) : mark.problem;
  const form = decisionForm(mark, decide);
  document.title = `${studentName(student)}: ${mark.task}`;
  fill(
    main,
    pageHeader(
      viewLink('grading', { run }, '‹ The whole class'),
      `${studentName(student)}: ${mark.task}`,
      [
        place >= 0 && `${number(place + 1)} of ${counted(waiting.length, 'mark')} to settle`,
        student.late && 'late',
      ],
      neighbour(1) && [
        button('‹ Previous', () => goOn(neighbour(-1), waiting)),
        button('Skip ›', () => goOn(neighbour(1), waiting)),
      ],
    ),
    html('p.why', badge(markTone(mark), standing), html('span', sentence(mark.detail))),
    form,
    html(
      'div.halves',
      section('The answer', mark.file, answerFiles(run, mark, exercise)),
      section('The evidence', null, markEvidence(mark, exercise)),
    ),
  );
  form.elements.score.select();
  form.elements.score.focus({ preventScroll: true });
}

addStaffView({ name: 'settle', keys: ['run', 'student', 'task'], draw: drawSettle });
