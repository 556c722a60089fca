// What belongs to the whole document: keys and printing.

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

function takesText(element) {
  return element.matches(
    'input:not([type=radio], [type=checkbox], [type=range]), textarea, select, [contenteditable]',
  );
}

function focusSearch(event) {
  const search = document.querySelector('.search');
  if (event.key !== '/' || !search || takesText(event.target)) return;
  event.preventDefault();
  search.focus();
}

// A diagram takes the keys while the focus is on its row. With the focus on nothing that uses them,
// the next diagram down the page takes ← and →; ↑ and ↓ scroll.
function steerDiagram(event) {
  const { key, target, altKey, metaKey } = event;
  if (event.defaultPrevented || takesText(target)) return;
  if (target.closest('figure, input, div.grid, pre, dialog')) return;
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

function handleWholePage() {
  addEventListener('keydown', focusSearch);
  addEventListener('keydown', steerDiagram);
  addEventListener('beforeprint', expandForPaper);
}
