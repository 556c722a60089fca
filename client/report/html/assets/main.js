// Starts a report that is a file of its own.

function start() {
  const data = unpack(JSON.parse(document.getElementById('data').textContent));
  const page = html('div');
  const theme = button('Light / dark', toggleTheme, { class: 'theme screen' });
  fill(document.querySelector('main'), theme, page);
  if (data.page === 'class') showClass(page, data);
  else if (data.page === 'feedback') fill(page, studentPage(data, data.student, 'Feedback'));
  else showRun(page, data);
  handleWholePage();
}

start();
