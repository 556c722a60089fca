// The scripts of a page are joined into one, so each sees what the others declare at top level.
const fs = require('fs');
const path = require('path');

function siblings(folder) {
  const scripts = fs.readdirSync(path.join(__dirname, folder)).filter((name) => /\.js$/.test(name));
  const read = (name) => fs.readFileSync(path.join(__dirname, folder, name), 'utf8');
  const text = scripts.map(read).join('\n');
  const names = [...text.matchAll(/^(?:function|const) (\w+)/gm)].map(([, name]) => name);
  const twice = names.filter((name, i) => names.indexOf(name) !== i);
  if (twice.length) throw new Error(`declared twice in ${folder}: ${twice.join(', ')}`);
  return {
    files: `${folder}/*.js`,
    globals: Object.fromEntries(names.map((name) => [name, 'readonly'])),
  };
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
  overrides: [siblings('client/report/html/assets')],
};
