// Picks the page, and handles what belongs to the whole document: addresses, keys and printing.

// The overview stays in the document, so that it keeps its filter and its place.
function showClass(main, data) {
  const overview = html('div', classPage(data));
  const detail = html('div');
  fill(main, overview, detail);
  let left = null;
  const route = () => {
    const address = new URLSearchParams(location.hash.slice(1));
    const student = data.students.find((each) => each.student === address.get('student'));
    if (student && !overview.hidden) {
      const grid = overview.querySelector('div.grid');
      left = { y: scrollY, focus: document.activeElement, grid, gridY: grid?.scrollTop };
    }
    overview.hidden = Boolean(student);
    document.title = `Run ${data.run}: ${classTitle(data)}`;
    fill(
      detail,
      student &&
        studentPage(
          data,
          student,
          html('a', { href: '#' }, '‹ The whole class'),
          address.get('task'),
        ),
    );
    if (student) {
      scrollTo(0, 0);
      // After the diagrams have taken their room.
      queueMicrotask(() => (detail.querySelector('.wanted') ?? detail.querySelector('h1')).focus());
    } else if (left) {
      left.focus.focus({ preventScroll: true });
      left.grid?.scrollTo({ top: left.gridY });
      scrollTo(0, left.y);
    }
  };
  addEventListener('hashchange', route);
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

function start() {
  const data = unpack(JSON.parse(document.getElementById('data').textContent));
  const main = document.querySelector('main');
  if (data.page === 'class') showClass(main, data);
  else if (data.page === 'feedback') fill(main, studentPage(data, data.student, 'Feedback'));
  else fill(main, runPage(data));
  addEventListener('keydown', focusSearch);
  addEventListener('beforeprint', expandForPaper);
}

start();
