// A project is a folder of text files in the browser's own storage. Each file has a key of its own,
// [user, project, path], so that two tabs spoil nothing; [user, project] holds the project's notes.

const LARGEST_FILE = 2 * 1024 * 1024;

// What the storage had no room for. It lasts only as long as the page.
const unstored = new Map();
addEventListener('beforeunload', (event) => unstored.size > 0 && event.preventDefault());

function storageKey(...parts) {
  return JSON.stringify([session.user, ...parts]);
}

// The parts that follow `parts`, of each key that starts with them.
function keysBelow(...parts) {
  const start = `${storageKey(...parts).slice(0, -1)},`;
  return [...new Set([...Object.keys(localStorage), ...unstored.keys()])]
    .filter((key) => key.startsWith(start))
    .map((key) => JSON.parse(key).slice(parts.length + 1));
}

function stored(key) {
  return unstored.get(key) ?? localStorage.getItem(key);
}

// Null removes it.
function store(key, text) {
  const wasFull = unstored.size > 0;
  try {
    if (text === null) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    unstored.delete(key);
  } catch (error) {
    unstored.set(key, text);
  }
  if (text === null) [...unstored].forEach((waiting) => store(...waiting));
  if (wasFull !== unstored.size > 0) announce(window, 'storageroom');
}

function storageWarning(signal) {
  const message =
    "This browser's storage is full, so a reload would lose your latest changes. Delete a " +
    'project, or download this one.';
  const banner = failureBanner({ message });
  const update = () => (banner.hidden = unstored.size === 0);
  addEventListener('storageroom', update, { signal });
  update();
  return banner;
}

// The times when it was last `opened` and `edited`; the `address` that it was left at; the
// `settings` of its checks; and the last `run` with the time when it was `checked`. If it answers
// an `assignment`: the `briefs` by path, and the paths that were `touched` since it was handed in.
function projectNotes(project) {
  return JSON.parse(stored(storageKey(project)));
}

function noteProject(project, changes) {
  store(storageKey(project), JSON.stringify({ ...projectNotes(project), ...changes }));
}

// The last opened comes first.
function projectNames() {
  return keysBelow()
    .filter((parts) => parts.length === 1)
    .map(([name]) => [name, projectNotes(name).opened])
    .sort((a, b) => b[1] - a[1])
    .map(([name]) => name);
}

function projectFor(assignment) {
  return projectNames().find((name) => projectNotes(name).assignment === assignment);
}

function projectPaths(project) {
  return keysBelow(project)
    .map(([path]) => path)
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
}

function fileText(project, path) {
  return stored(storageKey(project, path));
}

function projectFiles(project) {
  return Object.fromEntries(projectPaths(project).map((path) => [path, fileText(project, path)]));
}

// Null deletes it.
function saveFile(project, path, text) {
  store(storageKey(project, path), text);
  const { assignment, touched = [] } = projectNotes(project);
  noteProject(project, {
    edited: Date.now(),
    touched: assignment && [...new Set([...touched, path])],
  });
}

// Returns the name that it got: no project is ever overwritten.
function createProject(wanted, files, notes) {
  let name = wanted;
  for (let copy = 2; projectNotes(name); copy++) name = `${wanted} (${copy})`;
  noteProject(name, { edited: Date.now(), ...notes, opened: Date.now() });
  for (const [path, text] of Object.entries(files)) store(storageKey(name, path), text);
  return name;
}

function deleteProject(project) {
  for (const path of projectPaths(project)) store(storageKey(project, path), null);
  store(storageKey(project), null);
}

function renameProject(project, name) {
  const [files, notes] = [projectFiles(project), projectNotes(project)];
  deleteProject(project);
  return createProject(name, files, { ...notes, address: null });
}

async function downloadProject(project) {
  const { base64 } = await api('pack', { files: projectFiles(project), name: project });
  saveAs(`${project}.zip`, fromBase64(base64));
}

function noteNotText(paths) {
  if (paths.length) toast(`Left out, as they are not UTF-8 text: ${paths.join(', ')}`, 'warn');
}

function readText(file) {
  const reader = new FileReader();
  reader.readAsText(file);
  return new Promise((resolve) => (reader.onloadend = () => resolve(reader.result)));
}

function unfitness(file, text) {
  if (file.size > LARGEST_FILE) return `larger than ${LARGEST_FILE >> 20} MiB`;
  if (text === null) return 'not readable';
  if (ARCHIVE.test(file.name)) return 'an archive; add it by itself';
  // Strings that differ only in the letters that were lost would become equal.
  if (kindOf(file.name).mode === 'tla' && /"[^"\n]*\ufffd/.test(text)) return 'not saved as UTF-8';
  return text.includes('\0') && 'not text';
}

// Turns [path, File] into {path: text}, and tells the user what it leaves out or changes.
async function importFiles(files) {
  const [texts, refused, garbled] = [[], [], []];
  for (const [path, file] of files) {
    const text = file.size > LARGEST_FILE ? null : await readText(file);
    const reason = unfitness(file, text);
    if (reason) refused.push(`${path} (${reason})`);
    else texts.push([path, text]);
    if (!reason && text.includes('\ufffd')) garbled.push(path);
  }
  const some = (names) => names.slice(0, 5).join(', ') + (names.length > 5 ? ' and more' : '');
  if (refused.length)
    toast(`Left out ${counted(refused.length, 'file')}: ${some(refused)}`, 'warn');
  if (garbled.length)
    toast(`Not saved as UTF-8, so some letters now show as \ufffd: ${some(garbled)}`, 'warn');
  return Object.fromEntries(texts);
}
