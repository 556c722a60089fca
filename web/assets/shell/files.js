// Files between the user's computer and the page. Those that arrive are a list of [path, File].

const ARCHIVE = /([^/]+?)\.(?:zip|tgz|tar(?:\.\w+)?)$/i;

function isHidden(path) {
  return path.split('/').some((name) => name.startsWith('.') || name === '__MACOSX');
}

function tooManyFiles() {
  return refusal(`That is more than ${counted(session.limits.files, 'file')}.`);
}

async function readEntry(entry, found) {
  if (isHidden(entry.name)) return;
  if (entry.isFile) {
    if (found.length >= session.limits.files) throw tooManyFiles();
    found.push([entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]);
    return;
  }
  const reader = entry.createReader();
  const next = () => new Promise((...ends) => reader.readEntries(...ends));
  for (let batch = await next(); batch.length; batch = await next())
    for (const inner of batch) await readEntry(inner, found);
}

async function droppedFiles({ items }) {
  // The browser takes the items away at the first await.
  const dropped = [...items]
    .filter((item) => item.kind === 'file')
    .map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const found = [];
  for (const [entry, file] of dropped) {
    if (entry?.isDirectory) await readEntry(entry, found);
    else found.push([file.name, file]);
  }
  return found;
}

// Lets files and folders be dropped on `element`, which has the class `dropping` meanwhile.
function acceptDrops(element, take) {
  const listen = (type, listener) => {
    const forFiles = (event) => {
      if (!event.dataTransfer.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      element.classList.toggle('dropping', type === 'dragover');
      listener?.(event);
    };
    element.addEventListener(type, forFiles, { capture: true });
  };
  listen('dragover');
  listen('dragleave');
  listen('drop', (event) => droppedFiles(event.dataTransfer).then(take).catch(showFailure));
  return element;
}

// Opens the browser's own chooser. `attributes` are those of a file input.
function chooseFiles(take, attributes = { multiple: true }) {
  const onchange = async () => {
    const found = [...input.files]
      .map((file) => [file.webkitRelativePath || file.name, file])
      .filter(([path]) => !isHidden(path));
    input.remove();
    try {
      if (found.length > session.limits.files) throw tooManyFiles();
      await take(found);
    } catch (error) {
      showFailure(error);
    }
  };
  const oncancel = () => input.remove();
  const input = html('input', { type: 'file', hidden: true, onchange, oncancel, ...attributes });
  document.body.append(input);
  input.click();
}

// Splits off the `folder` that holds all the files, if there is one.
function withoutFolder(files) {
  const folder = files[0]?.[0].split('/')[0];
  return files.length > 0 && files.every(([path]) => path.startsWith(`${folder}/`))
    ? { folder, files: files.map(([path, file]) => [path.slice(folder.length + 1), file]) }
    : { folder: null, files };
}

// {path: Blob}. They are read now: the browser takes a file that has changed for a lost connection.
async function readFiles(files, mostMiB) {
  if (sum(files, ([, file]) => file.size) > mostMiB << 20)
    throw refusal(`That is more than the ${number(mostMiB)} MiB that an upload may have.`);
  const read = async ([path, file]) => {
    try {
      return [path, new Blob([await file.arrayBuffer()])];
    } catch (error) {
      throw refusal(`${path} has changed since you chose it, or cannot be read. Choose it again.`);
    }
  };
  return Object.fromEntries(await Promise.all(files.map(read)));
}

function fromBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

// An archive that comes alone stands for the folder that it holds, or else for one of its name.
async function unpackedIfAlone(files) {
  const [, stem] = (files.length === 1 && ARCHIVE.exec(files[0][0])) || [];
  if (!stem) return files;
  const { base64 } = await api('unpack', {
    files: await readFiles([[files[0][1].name, files[0][1]]], session.limits.upload_mb),
  });
  const inside = withoutFolder(
    Object.entries(base64).map(([path, text]) => [path, new File([fromBase64(text)], path)]),
  ).files;
  return withoutFolder(inside).folder
    ? inside
    : inside.map(([path, file]) => [`${stem}/${path}`, file]);
}

function saveAs(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  html('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
