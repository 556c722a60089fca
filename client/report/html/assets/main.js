// Picks the page, and handles what belongs to the whole document: addresses, keys and printing.

function detailPage(data) {
  const [name, task, pair] = ['student', 'task', 'pair'].map((key) => address().get(key));
  const student = data.students.find((each) => each.student === name);
  const exercise = data.exercises.find((each) => each.task === task);
  const back = pageLink({}, {}, '‹ The whole class');
  if (student) return studentPage(data, student, back, task);
  if (exercise) return exercisePage(data, exercise, back);
  return data.similar[pair] && pairPage(data.similar[pair], back);
}

// The overview stays in the document, so that it keeps its place.
function showClass(main, data) {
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
  addEventListener('hashchange', route);
  addEventListener('keydown', ({ key, target, ctrlKey, altKey, metaKey }) => {
    if (ctrlKey || altKey || metaKey || target.matches('input[type=search], input[type=number]'))
      return;
    if (key === 'Escape' && overview.hidden) location.hash = view;
    else if (/^\d$/.test(key) && !overview.hidden)
      overview.querySelector(`[data-key="${key}"]`)?.click();
  });
  route();
}

// Paper cannot be clicked: list every row, open those that went wrong, and draw their charts.
function expandForPaper() {
  const expand = (selector, most) =>
    [...document.querySelectorAll(selector)]
      .slice(0, most)
      .forEach((element) => element.dispatchEvent(new Event('expand')));
  expand('.more', Infinity);
  expand('.trouble', 200);
  expand('.paper', Infinity);
}

function focusSearch(event) {
  const search = document.querySelector('.search');
  if (event.key !== '/' || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
}

// A diagram takes the keys while the focus is on its row. With the focus on nothing that uses them,
// the next diagram down the page takes ← and →; ↑ and ↓ scroll.
function steerDiagram(event) {
  const { key, target, altKey, metaKey } = event;
  if (event.defaultPrevented || target.closest('figure, input, div.grid, pre')) return;
  const own = target.closest('details[open]')?.querySelector(':scope > .body > figure');
  if (!own && key !== 'ArrowLeft' && key !== 'ArrowRight') return;
  const open = [...document.querySelectorAll('.body > figure')].filter((figure) =>
    figure.checkVisibility(),
  );
  const ahead = open.filter((figure) => figure.getBoundingClientRect().bottom > 0);
  const diagram = own ?? ahead.find((figure) => figure.matches('.stepper')) ?? ahead[0];
  const copy = new KeyboardEvent('keydown', { key, altKey, metaKey, cancelable: true });
  if (diagram && !diagram.dispatchEvent(copy)) event.preventDefault();
}

function start() {
  const data = unpack(JSON.parse(document.getElementById('data').textContent));
  const main = document.querySelector('main');
  if (data.page === 'class') showClass(main, data);
  else if (data.page === 'feedback') fill(main, studentPage(data, data.student, 'Feedback'));
  else showRun(main, data);
  addEventListener('keydown', focusSearch);
  addEventListener('keydown', steerDiagram);
  addEventListener('beforeprint', expandForPaper);
}

start();
