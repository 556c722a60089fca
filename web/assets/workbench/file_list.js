// The side of the workbench: the project and its files.

function pathFlaw(bench, path) {
  if (path.split('/').some((name) => !name || name.startsWith('.')) || /[\\\p{Cc}]/u.test(path))
    return 'Give a name such as lock.pml or parts/sizes.h; no part of it may start with a dot.';
  const clashes = (other) => `${other}/`.startsWith(`${path}/`) || path.startsWith(`${other}/`);
  const clash = projectPaths(bench.project).find(clashes);
  if (clash) return `The project already has ${clash}.`;
  return /\.\w+$/.test(path) ? null : 'End the name in .pml, .tla, .cfg, .json or .h.';
}

// `files` is {path: text}, where null deletes. `opened` is the file to show afterwards.
function changeFiles(bench, files, opened) {
  for (const [path, text] of Object.entries(files)) saveFile(bench.project, path, text);
  rewriteAddress({ file: opened, panel: null, test: null });
  bench.takeStored();
}

async function newFile(bench) {
  const path = await askText({
    title: 'New file',
    label: 'Name',
    hint: '`.pml` is Promela, `.tla` is TLA+, and `.json` is a formula with its traces.',
    verb: 'Create',
    flaw: (name) => pathFlaw(bench, name),
  });
  if (!path) return;
  const fresh = Object.entries(starterFiles(path)).filter(([name]) => !bench.has(name));
  changeFiles(bench, Object.fromEntries(fresh), path);
  bench.editor.view.focus();
}

async function renameFile(bench) {
  const { project, path } = bench;
  const flaw = (name) => (name === path ? null : pathFlaw(bench, name));
  const name = await askText({ title: 'Rename', label: 'Name', value: path, verb: 'Rename', flaw });
  if (name && name !== path)
    changeFiles(bench, { [name]: fileText(project, path), [path]: null }, name);
}

async function deleteFile(bench) {
  const { path } = bench;
  const words = html('p', 'The runs that checked it keep their copies.');
  if (await ask(`Delete ${path}?`, words, 'Delete')) changeFiles(bench, { [path]: null }, null);
}

// The file to show first: a model, if there is one.
function leadingFile(paths) {
  const first = (kind) => paths.find((path) => kindOf(path).name === kind);
  return first('promela') ?? first('tla') ?? first('json') ?? paths[0];
}

async function addFiles(bench, arrived) {
  const unpacked = await unpackedIfAlone(arrived);
  const files = await importFiles(unpacked === arrived ? arrived : withoutFolder(unpacked).files);
  const paths = Object.keys(files);
  const differs = (path) => bench.has(path) && fileText(bench.project, path) !== files[path];
  const replaced = paths.filter(differs);
  const title = `Replace ${counted(replaced.length, 'file')}?`;
  if (replaced.length && !(await ask(title, noteList(replaced.slice(0, 12)), 'Replace'))) return;
  if (paths.length) changeFiles(bench, files, leadingFile(paths));
}

async function askToRenameProject(project) {
  const name = await askText({
    title: 'Rename the project',
    label: 'Name',
    value: project,
    verb: 'Rename',
    flaw: (wanted) => (wanted !== project && projectNotes(wanted) ? 'That name is taken.' : null),
  });
  return name && name !== project ? renameProject(project, name) : null;
}

async function askToDeleteProject(project) {
  const words = html(
    'p',
    'Its files go from this browser. The runs that checked them keep theirs.',
  );
  const agreed = await ask(`Delete ${project}?`, words, 'Delete');
  if (agreed) deleteProject(project);
  return agreed;
}

function projectMenu({ project }) {
  const rename = async () => {
    const name = await askToRenameProject(project);
    if (name) location.replace(addressWith({ project: name }));
  };
  const remove = async () => (await askToDeleteProject(project)) && goTo('projects');
  return menu(
    [html('strong', project), icon('down')],
    [
      viewLink('projects', {}, 'All projects and examples'),
      viewLink('runs', { label: project }, "This project's runs"),
      actionButton('Download as a zip', () => downloadProject(project)),
      html('hr'),
      button('Rename…', rename),
      button('Delete…', remove),
    ],
    { class: 'quiet project', title: project },
  );
}

function fileMenu(bench) {
  const download = () => saveAs(bench.path.split('/').pop(), fileText(bench.project, bench.path));
  return menu(
    icon('more'),
    [
      button('Rename…', () => renameFile(bench)),
      button('Download', download),
      button('Delete…', () => deleteFile(bench)),
    ],
    { class: 'quiet', 'aria-label': 'This file', title: 'This file' },
  );
}

function fileList(bench) {
  const list = html('nav.files', { 'aria-label': 'Files' });
  const take = (arrived) => addFiles(bench, arrived);
  const adding = menu(
    icon('plus'),
    [
      button('New file…', () => newFile(bench)),
      button('Upload files…', () => chooseFiles(take)),
      button('Upload a folder…', () => chooseFiles(take, { webkitdirectory: true })),
    ],
    { class: 'quiet', 'aria-label': 'Add files', title: 'Add files' },
  );
  const row = (path) => {
    const folder = folderOf(path);
    const label = html('span', html('span.context', folder), path.slice(folder.length));
    const open = () => bench.go({ file: path, panel: null, test: null });
    return button(label, open, { class: kindOf(path).name, title: path });
  };
  const rows = (paths) =>
    [...groupBy(paths, folderOf)]
      .sort(([a], [b]) => Boolean(a) - Boolean(b))
      .map(([folder, own]) => [folder && html('p', { title: folder }, folder), own.map(row)]);
  let listed = null;
  const show = () => {
    const paths = projectPaths(bench.project);
    if (listed !== String(paths)) fill(list, rows(paths));
    listed = String(paths);
    for (const each of list.children) each.ariaCurrent = each.title === bench.path ? 'true' : null;
    const current = list.querySelector('[aria-current]');
    if (current) {
      scrollWithin(list, current);
      list.scrollLeft = current.offsetLeft - 24;
    }
  };
  const foot = html('p.foot', viewLink('projects', {}, '‹ Projects and examples'));
  return { element: html('aside', html('header', projectMenu(bench), adding), list, foot), show };
}
