// The frame round every page, and which view an address shows: `#view=NAME`, and then its own keys.

// The reply to `GET session`, from before the first view is drawn.
const session = {};
const views = new Map();
const showing = { identity: null, leave: new AbortController() };

// `draw(main, signal)` fills `main`, and may be async. The signal aborts when the view is left.
// It is drawn afresh when one of its `keys` changes in the address; the other keys are its own.
// With a `label` it has a place in the navigation, by `order`. `under` names the view whose place
// is marked instead. One that is `forStaff` is offered to nobody else.
function addView(view) {
  views.set(view.name, { keys: [], ...view });
}

function viewAddress(view, keys = {}) {
  return `#${queryString({ view, ...keys })}`;
}

function viewLink(view, keys, ...children) {
  return html('a', { href: viewAddress(view, keys) }, children);
}

function goTo(view, keys) {
  finishRewriting();
  location.hash = viewAddress(view, keys);
}

function isOffered(view) {
  return session.staff || !view.forStaff;
}

function navigationViews() {
  return [...views.values()]
    .filter((view) => view.label && isOffered(view))
    .sort((a, b) => a.order - b.order);
}

function markNavigation(current) {
  fill(
    document.querySelector('.topbar nav'),
    navigationViews().map(({ name, label }) => {
      const here = name === (current?.under ?? current?.name);
      return html('a', { href: viewAddress(name), 'aria-current': here && 'page' }, label);
    }),
  );
}

function deadEnd(title) {
  return pageHeader(null, title, [html('a', { href: '#' }, 'Start over')]);
}

function addressedView() {
  const view = views.get(address().get('view') ?? navigationViews()[0].name);
  const identity = JSON.stringify([view?.name, view?.keys.map((key) => address().get(key))]);
  return { view, identity };
}

async function redrawView() {
  const { view, identity } = addressedView();
  const isFirst = !showing.identity;
  showing.leave.abort();
  Object.assign(showing, { identity, leave: new AbortController() });
  const { signal } = showing.leave;
  const main = html('main', { tabindex: -1, 'data-view': view?.name });
  document.querySelector('main').replaceWith(main);
  document.querySelector('dialog')?.close();
  document.title = view?.label ? `${view.label} · spind` : 'spind';
  markNavigation(view);
  scrollTo(0, 0);
  try {
    if (view && isOffered(view)) await view.draw(main, signal);
    else fill(main, deadEnd(view ? 'This page is for staff' : 'There is no such page'));
  } catch (error) {
    const reason = html('div');
    fill(main, deadEnd('This page cannot be shown'), reason);
    showFailure(error, reason);
  }
  if (!isFirst && !signal.aborted && document.activeElement === document.body)
    main.focus({ preventScroll: true });
}

function followAddress() {
  if (addressedView().identity !== showing.identity) redrawView();
}
