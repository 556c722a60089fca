// Builds the frame and shows the first view.

function switchTheme() {
  toggleTheme();
  localStorage.setItem('theme', document.documentElement.dataset.theme);
}

function topBar() {
  return html(
    'header.topbar.screen',
    button('Skip to the page', () => document.querySelector('main').focus(), { class: 'skip' }),
    html('a.brand', { href: '#' }, html('img', { src: 'icon.svg', alt: '' }), html('b', 'spind')),
    html('nav', { 'aria-label': 'Main' }),
    html('span.user'),
    iconButton('theme', 'Light / dark', switchTheme),
  );
}

async function startPages() {
  const theme = localStorage.getItem('theme');
  if (theme) document.documentElement.dataset.theme = theme;
  const connection = html('p.connection', { role: 'status' });
  const main = html('main');
  fill(document.body, topBar(), connection, main, html('div.toasts', { role: 'status' }));
  addEventListener('connection', ({ detail }) => fill(connection, detail));
  // A file that is dropped beside its target would otherwise replace the page.
  for (const type of ['dragover', 'drop'])
    addEventListener(type, (event) => {
      if (event.dataTransfer.types.includes('Files')) event.preventDefault();
    });
  try {
    Object.assign(session, await api('session'));
  } catch (error) {
    showFailure(error, main);
    return;
  }
  fill(document.querySelector('.topbar .user'), session.user);
  handleWholePage();
  addEventListener('hashchange', followAddress);
  followAddress();
}

startPages();
