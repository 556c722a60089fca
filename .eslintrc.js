// The scripts of a page are joined into one, so each sees what the others declare at top level.
const fs = require('fs');
const path = require('path');

const REPORT = 'client/report/html/assets';
const WEB = 'web/assets';

function scriptsIn(folder) {
  return fs.readdirSync(path.join(__dirname, folder), { withFileTypes: true }).flatMap((entry) => {
    const inner = path.join(folder, entry.name);
    return entry.isDirectory() ? scriptsIn(inner) : /\.js$/.test(inner) ? [inner] : [];
  });
}

function declaredIn(...folders) {
  const read = (script) => fs.readFileSync(path.join(__dirname, script), 'utf8');
  const text = folders.flatMap(scriptsIn).map(read).join('\n');
  const names = [...text.matchAll(/^(?:(?:async )?function|const) (\w+)/gm)].map(([, name]) => name);
  const twice = names.filter((name, i) => names.indexOf(name) !== i);
  if (twice.length) throw new Error(`declared twice in ${folders}: ${twice.join(', ')}`);
  return Object.fromEntries(names.map((name) => [name, 'readonly']));
}

module.exports = {
  root: true,
  extends: 'eslint:recommended',
  env: { browser: true, es6: true },
  parserOptions: { ecmaVersion: 2022 },
  rules: {
    eqeqeq: 'error',
    'max-len': ['error', { code: 100, ignoreTemplateLiterals: true }],
    'no-redeclare': ['error', { builtinGlobals: false }],
    'no-unused-vars': ['error', { vars: 'local' }],
    'no-var': 'error',
    'prefer-const': ['error', { destructuring: 'all' }],
  },
  overrides: [
    { files: `${REPORT}/*.js`, globals: declaredIn(REPORT) },
    { files: `${WEB}/**/*.js`, globals: { ...declaredIn(REPORT, WEB), CodeMirror: 'readonly' } },
  ],
};
