// Icons, messages, menus and questions.

const TOAST_MS = 6000;
const ICONS = {
  check: 'M3 8.5l3.5 3.5L13 4.5',
  close: 'M4 4l8 8M12 4l-8 8',
  down: 'M4.5 6.5L8 10l3.5-3.5',
  download: 'M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10',
  more: 'M3 8h.5M7.75 8h.5M12.5 8h.5',
  plus: 'M8 3v10M3 8h10',
  sliders: 'M2 5h7M12 5h2M2 11h2M7 11h7M10.5 3v4M5.5 9v4',
  theme: 'M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z',
  upload: 'M8 11V3M4.5 6L8 2.5 11.5 6M3 13.5h10',
};

function icon(name) {
  const attributes = { viewBox: '0 0 16 16', 'aria-hidden': 'true' };
  return svg('svg.icon', attributes, svg('path', { d: ICONS[name] }));
}

function iconButton(name, label, onclick) {
  return button(icon(name), onclick, { class: 'quiet', title: label, 'aria-label': label });
}

function toast(text, tone = 'good') {
  const dismiss = () => element.remove();
  const element = html(
    `div.toast.${tone}`,
    sign(tone),
    html('span', sentence(text)),
    iconButton('close', 'Dismiss', dismiss),
  );
  document.querySelector('.toasts').append(element);
  setTimeout(dismiss, tone === 'good' ? TOAST_MS : 3 * TOAST_MS);
}

function failureBanner(error) {
  return html('p.banner', { role: 'alert' }, sign('warn'), html('span', sentence(error.message)));
}

// For `catch`. A call that was given up, because its view was left, is no failure.
function showFailure(error, container) {
  if (error.name === 'AbortError') return;
  if (!error.status) console.error(error);
  if (container) fill(container, failureBanner(error));
  else toast(error.message, 'bad');
}

// A button that does one piece of work at a time, and shows a refusal.
function actionButton(label, work, attributes) {
  const onclick = async () => {
    if (element.ariaDisabled) return;
    element.ariaDisabled = 'true';
    try {
      await work();
    } catch (error) {
      showFailure(error);
    }
    element.removeAttribute('aria-disabled');
  };
  const element = button(label, onclick, attributes);
  return element;
}

// A button that opens `content` below itself. Choosing a button or link there closes it.
function menu(label, content, attributes) {
  const popup = html('div.popup', { popover: 'auto' }, content);
  const opener = button(label, null, attributes);
  opener.popoverTargetElement = popup;
  popup.addEventListener('beforetoggle', () => {
    const { bottom, left, right } = opener.getBoundingClientRect();
    const room = document.documentElement.clientWidth;
    const [near, far] = left < room / 2 ? ['left', 'right'] : ['right', 'left'];
    popup.style.top = `${bottom + 4}px`;
    popup.style[near] = `${clamp(near === 'left' ? left : room - right, 8, room - 290)}px`;
    popup.style[far] = 'auto';
  });
  popup.addEventListener('click', ({ target }) => {
    if (target.closest('button, a')) popup.hidePopover();
  });
  return [opener, popup];
}

function labelled(label, control, hint) {
  return html('label.field', html('span', label), control, hint && html('small', sentence(hint)));
}

// Resolves to whether the user agreed. `flaw` says what is wrong with the form, if anything.
function ask(title, content, verb, flaw = () => null) {
  const complaint = html('p.complaint', { role: 'alert' });
  const onsubmit = (event) => {
    event.preventDefault();
    complaint.textContent = flaw() ?? '';
    if (!complaint.textContent) dialog.close('yes');
  };
  const buttons = html(
    'div.actions',
    button('Cancel', () => dialog.close()),
    html('button.primary', verb),
  );
  const dialog = html(
    'dialog',
    { 'aria-label': title },
    html('form', { onsubmit }, html('h2', title), content, complaint, buttons),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    });
  });
}

// Resolves to the text, or to null.
async function askText({ title, label, hint, value, verb, flaw }) {
  const input = html('input', { value, autocomplete: 'off', autocapitalize: 'off' });
  input.spellcheck = false;
  const text = () => input.value.trim();
  const agreed = ask(title, labelled(label, input, hint), verb, () =>
    text() ? flaw?.(text()) : 'This cannot be empty.',
  );
  input.setSelectionRange(0, input.value.replace(/\.\w+$/, '').length);
  return (await agreed) ? text() : null;
}
