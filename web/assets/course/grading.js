// Staff grade a platform's download, look over a graded class, and take its marks back.

const ASSIGNMENT_COURSE = 'assignment ';
const SHEET_HINT = "Moodle's grading worksheet or Canvas's gradebook.";
const COLUMN_HINT = 'Only for a Canvas sheet with several: the title of the one to fill in.';

// By run: the `files` and `column` of the sheet that came with the class, until the page is closed.
const uploadedSheets = new Map();

function timeoutField() {
  const input = html('input', { name: 'timeout', type: 'number', min: 1, placeholder: 30 });
  const hint = 'As `--timeout`: CPU seconds for each search.';
  const seconds = () => (input.value ? Number(input.value) : null);
  return Object.assign(labelled('Time limit', input, hint), { seconds });
}

async function drawUpload(main, signal) {
  const { assignments } = await api('assignments', null, signal);
  const course = html('input', { name: 'course', required: true });
  const [column, codePage] = ['column', 'code-page'].map((name) => html('input', { name }));
  const timeout = timeoutField();
  const uploads = {
    class: fileField('class', "The class's work", {
      hint: 'The zip from Moodle or Canvas, or a folder with one for each student.',
    }),
    rubric: fileField('rubric', 'Rubric', { hint: RUBRIC_HINT, unpacks: true }),
    sheet: fileField('sheet', 'Sheet', { single: true, hint: `Optional: ${SHEET_HINT}` }),
    roster: fileField('roster', 'Roster', { single: true, hint: 'Optional: who should be there.' }),
  };
  const published = html(
    'select',
    { name: 'assignment', onchange: () => (uploads.rubric.hidden = Boolean(published.value)) },
    new Option('Upload one', ''),
    assignments.map(({ name }) => html('option', { value: name }, `That of ${name}`)),
  );
  const submit = async () => {
    if (!uploads.class.files.length) throw refusal("Choose the class's work first.");
    if (!published.value && !uploads.rubric.files.length) throw refusal('Choose the rubric first.');
    const below = (key) => uploads[key].files.map(([path, file]) => [`${key}/${path}`, file]);
    const only = (key) => (below(key).length === 1 ? below(key)[0][0] : null);
    const { run } = await api('classes', {
      token: newToken(),
      files: await readFiles(Object.keys(uploads).flatMap(below), session.limits.class_mb),
      course: course.value.trim(),
      label: `marks of ${course.value.trim()}`,
      assignment: published.value || null,
      rubric: 'rubric',
      class: (!uploads.class.folder && only('class')) || 'class',
      sheet: only('sheet'),
      roster: only('roster'),
      column: column.value || null,
      code_page: codePage.value || null,
      timeout: timeout.seconds(),
    });
    if (only('sheet'))
      uploadedSheets.set(run, { files: uploads.sheet.files, column: column.value });
    goTo('grading', { run });
  };
  const rarely = () => [
    uploads.roster,
    labelled("The sheet's column", column, COLUMN_HINT),
    labelled('Code page', codePage, 'As `--code-page`: that of file names, such as `CP866`.'),
    timeout,
  ];
  fill(
    main,
    pageHeader(backToAssignments(), "Grade a platform's zip", [
      'For work that was handed in to Moodle, Canvas or GitHub Classroom.',
    ]),
    workForm(
      [
        uploads.class,
        assignments.length > 0 && labelled('Which rubric', published),
        uploads.rubric,
        uploads.sheet,
        labelled(
          'Course',
          course,
          'Grade under the same name again, and your decisions carry over.',
        ),
        disclosure('rarely', 'More options', rarely),
      ],
      html('button.primary', 'Grade'),
      submit,
    ),
  );
}

async function askForSheet() {
  const sheet = fileField('sheet', 'Sheet', { single: true, hint: SHEET_HINT });
  const column = html('input', { name: 'column' });
  const flaw = () => (sheet.files.length ? null : 'Choose the sheet first.');
  const content = [sheet, labelled('Column', column, COLUMN_HINT)];
  const agreed = await ask("Fill in a platform's sheet", content, 'Fill in', flaw);
  return agreed && { files: sheet.files, column: column.value };
}

// What got no mark is said in `container`.
async function downloadSheet(run, container) {
  const sheet = uploadedSheets.get(run) ?? (await askForSheet());
  if (!sheet) return;
  uploadedSheets.delete(run);
  const [[path]] = sheet.files;
  const { base64, notes } = await api(`runs/${run}/sheet`, {
    files: await readFiles(sheet.files, session.limits.class_mb),
    sheet: path,
    column: sheet.column || null,
  });
  const name = `${path.replace(/\.\w+$/, '')}-filled.csv`;
  saveAs(name, fromBase64(base64));
  toast(`Saved ${name}.`);
  fill(container, notes.length > 0 && section(`About ${name}`, null, noteList(notes)));
}

async function adjustTotal(run, student) {
  const points = html('input', { type: 'number', step: 'any', value: student.adjustment?.points });
  const reason = html('input', { required: true, value: student.adjustment?.reason });
  const content = [
    labelled('Points', points, 'A negative number takes points off. Empty withdraws it.'),
    labelled('Reason', reason, 'The student reads it.'),
  ];
  if (!(await ask(`Adjust the total of ${studentName(student)}`, content, 'Adjust'))) return;
  const score = points.value ? Number(points.value) : null;
  await api(`runs/${run}/adjust`, { student: student.student, score, reason: reason.value });
  await redrawView();
}

function studentTools({ run, exercises }, student) {
  const link = ({ task }) => viewLink('settle', { run, student: student.student, task }, task);
  return [
    menu(['Change a mark', icon('down')], exercises.map(link)),
    actionButton('Adjust the total…', () => adjustTotal(run, student)),
  ];
}

function classTools(data, sheetNotes) {
  const { run } = data;
  const waiting = unsettledMarks(data).length;
  const link = (path, label) => downloadLink('a', `runs/${run}/${path}`, label);
  return [
    waiting > 0 && viewButton('settle', { run }, `Settle ${counted(waiting, 'mark')}`, true),
    actionButton('Fill in the sheet', () => downloadSheet(run, sheetNotes)),
    menu(
      [icon('download'), 'Download'],
      [
        link('report?format=csv', 'Marks (CSV)'),
        link('feedback', 'Feedback for each student (zip)'),
        link('report?format=html', 'This overview (HTML)'),
      ],
    ),
  ];
}

function backFromGrading({ course }) {
  const name = course?.startsWith(ASSIGNMENT_COURSE) && course.slice(ASSIGNMENT_COURSE.length);
  return name ? viewLink('manage', { name }, `‹ ${name}`) : backToAssignments();
}

// The class's own pages, under a bar of what staff can do with the one that is shown.
function showGrading(main, data, signal) {
  const [tools, sheetNotes, pages] = [html('div.actions'), html('div.sheet-notes'), html('div')];
  const showTools = () => {
    const student = data.students.find((each) => each.student === address().get('student'));
    fill(tools, student ? studentTools(data, student) : classTools(data, sheetNotes));
  };
  addEventListener('hashchange', showTools, { signal });
  showTools();
  fill(main, html('div.grading-bar.screen', backFromGrading(data), tools), sheetNotes, pages);
  showClass(pages, data, signal);
}

async function drawGrading(main, signal) {
  const run = encodeURIComponent(address().get('run'));
  const { state } = await followRun(run, main, signal);
  const trial = state === 'done' && (await api(`runs/${run}/trial`, null, signal));
  if (trial && !trial.sound) {
    const header = pageHeader(backToAssignments(), 'The rubric is refused', ['Nobody was marked.']);
    fill(main, header, trialRows(trial));
    return;
  }
  const data = await api(`runs/${run}`, null, signal);
  if (data.page !== 'class') throw refusal(`Run ${run} marked no class.`);
  showGrading(main, data, signal);
}

addStaffView({ name: 'upload', draw: drawUpload });
addStaffView({ name: 'grading', keys: ['run'], draw: drawGrading });
