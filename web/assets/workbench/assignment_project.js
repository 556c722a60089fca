// The project in which an assignment is answered.

// The files that the student writes.
function answerPaths({ entry, shown }) {
  const named = shown?.answer ?? shown?.model;
  return named ? [named].flat().map((name) => folderOf(entry) + name) : [entry];
}

function editedPaths(exercise) {
  return exercise.shown?.manual ? [] : answerPaths(exercise);
}

// The teacher's templates, and an empty file for each model that has none. The task of a document
// holds nothing to edit or check.
function startingFiles({ exercises, files }) {
  const paths = exercises.flatMap(editedPaths);
  const start = { ...Object.fromEntries(paths.map((path) => [path, ''])), ...files };
  for (const { entry, shown } of exercises) if (shown?.manual) delete start[entry];
  return start;
}

// It starts from the last hand-in, so that a new browser does not start from nothing. Exercises
// that were published later are added.
async function openAssignment(name, published, file) {
  const earlier = await api(assignmentPath(name, 'handin'));
  const start = { ...startingFiles(published), ...earlier.files };
  if (!projectFor(name))
    noteNotText([...published.not_text, ...earlier.not_text].filter((path) => kindOf(path).mode));
  const project = projectFor(name) ?? createProject(name, start, { assignment: name });
  const { briefs: known = {} } = projectNotes(project);
  const briefsOf = (each) => editedPaths(each).map((path) => [path, each.shown?.title ?? '']);
  const briefs = Object.fromEntries(published.exercises.flatMap(briefsOf));
  if (Object.keys(briefs).some((path) => !Object.hasOwn(known, path)))
    for (const [path, text] of Object.entries(start))
      if (fileText(project, path) === null) store(storageKey(project, path), text);
  noteProject(project, { briefs });
  goTo('workbench', { project, file: file ?? Object.keys(briefs)[0] });
}

// The project's files that would undo an answer which was handed in from somewhere else.
function staleFiles(project, name, starter, earlier) {
  const { assignment, touched = [] } = projectNotes(project);
  const isUntouched = ([path, text]) =>
    text === starter[path] || (assignment === name && !touched.includes(path));
  const differs = ([path, text]) =>
    earlier.not_text.includes(path) ||
    (Object.hasOwn(earlier.files, path) && earlier.files[path] !== text);
  return Object.entries(projectFiles(project))
    .filter((file) => differs(file) && isUntouched(file))
    .map(([path]) => path);
}

function noteHandedIn(project, files) {
  const notes = projectNotes(project);
  const touched = notes?.touched?.filter((path) => fileText(project, path) !== files[path]);
  if (touched) noteProject(project, { touched });
}
