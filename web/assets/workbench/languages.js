// The kinds of file: how each is coloured, and what a new one holds.

function anyWord(words) {
  return new RegExp(`(?:${words.trim().split(/\s+/).join('|')})\\b`);
}

const C_COMMENTS = [
  { regex: /\/\/.*/, token: 'comment' },
  { regex: /\/\*/, token: 'comment', push: 'comment' },
];
const C_COMMENT = [
  { regex: /.*?\*\//, token: 'comment', pop: true },
  { regex: /.+/, token: 'comment' },
];
const STRING_RULE = { regex: /"(?:[^\\"]|\\.)*"?/, token: 'string' };
const NUMBER_RULE = { regex: /\d+\b/, token: 'number' };
const NAME_RULE = { regex: /\w+/ };

CodeMirror.defineSimpleMode('promela', {
  start: [
    ...C_COMMENTS,
    STRING_RULE,
    { regex: /#\s*\w+/, token: 'meta' },
    { regex: /(proctype|inline|ltl|typedef)(\s+)(\w+)/, token: ['keyword', null, 'def'] },
    {
      regex: anyWord(`active assert atomic break c_code c_decl c_expr c_state c_track d_step do else
        fi for goto hidden if in init inline local ltl never notrace od of printf printm priority
        proctype provided run select show skip trace typedef unless xr xs`),
      token: 'keyword',
    },
    { regex: anyWord('bit bool byte chan int mtype pid short unsigned'), token: 'type' },
    {
      regex: anyWord(`true false timeout _pid _nr_pr _last np_ empty nempty full nfull len eval
        enabled pc_value`),
      token: 'atom',
    },
    NUMBER_RULE,
    { regex: /\w+:(?![:\w])/, token: 'def' },
    NAME_RULE,
    { regex: /::|<?->|\[\]|<>/, token: 'keyword' },
  ],
  comment: C_COMMENT,
  meta: { lineComment: '//' },
});

const TLA_RULES = [
  { regex: /\\\*.*/, token: 'comment' },
  { regex: /\(\*/, token: 'comment', push: 'comment' },
  STRING_RULE,
  { regex: /-{4,}|={4,}/, token: 'meta' },
  {
    regex: anyWord(`ACTION_CONSTRAINTS? ASSUME ASSUMPTION AXIOM BY CASE CHECK_DEADLOCK CHOOSE
      CONSTANTS? CONSTRAINTS? DOMAIN ELSE ENABLED EXCEPT EXTENDS IF IN INIT INSTANCE INVARIANTS?
      LAMBDA LEMMA LET LOCAL MODULE NEXT OTHER PROOF PROPERTY PROPERTIES QED RECURSIVE SPECIFICATION
      SUBSET SYMMETRY THEN THEOREM UNCHANGED UNION VARIABLES? VIEW WITH`),
    token: 'keyword',
  },
  { regex: /[WS]F_|\\[a-zA-Z]+|\/\\|\\\/|\[\]|<>|~>|=>/, token: 'type' },
  { regex: anyWord('TRUE FALSE BOOLEAN STRING Nat Int'), token: 'atom' },
  NUMBER_RULE,
  { regex: /\w+(?=(?:\([^()]*\))?\s*==(?!=))/, token: 'def' },
  NAME_RULE,
];
const TLA_COMMENT_END = { regex: /\*+\)/, token: 'comment', pop: true };

// An algorithm stands inside a comment, but is none.
CodeMirror.defineSimpleMode('tla', {
  start: TLA_RULES,
  comment: [
    { regex: /\(\*/, token: 'comment', push: 'comment' },
    TLA_COMMENT_END,
    { regex: /--(?:fair\s+)?algorithm\b/, token: 'keyword', next: 'pluscal' },
    { regex: /\*+|.[^*(-]*/, token: 'comment' },
  ],
  pluscal: [
    TLA_COMMENT_END,
    {
      regex: anyWord(`algorithm assert await begin call define do either else elsif end fair goto if
        macro or print procedure process return skip then variables? when while with`),
      token: 'keyword',
    },
    { regex: /(\s*)(\w+:)(?![=>])/, sol: true, token: [null, 'def'] },
    ...TLA_RULES,
  ],
  meta: { lineComment: '\\*' },
});

CodeMirror.defineSimpleMode('task', {
  start: [
    ...C_COMMENTS,
    { regex: /"(?:[^\\"]|\\.)*"(?=\s*:)/, token: 'def' },
    STRING_RULE,
    { regex: anyWord('true false null'), token: 'atom' },
    NUMBER_RULE,
    NAME_RULE,
  ],
  comment: C_COMMENT,
  meta: { lineComment: '//' },
});

const PROMELA_STARTER = `byte n;

active proctype main() {
\tn++;
\tassert(n == 1)
}
`;
const TRACE_STARTER = `{
  "predicates": ["p", "q"],
  "formula": "[] (p -> <> q)",
  "tests": [
    {
      "name": "first",
      "expected": true,
      "prefix": [{"p": 1, "q": 0}, {"p": 0, "q": 0}, {"p": 0, "q": 1}]
    }
  ]
}
`;
const CONFIG_STARTER = 'SPECIFICATION Spec\nINVARIANT TypeOK\n';

function specStarter(name) {
  return `---- MODULE ${name} ----
EXTENDS Naturals

VARIABLE n

Init == n = 0
Next == n' = (n + 1) % 3
Spec == Init /\\ [][Next]_n

TypeOK == n \\in 0..2
====
`;
}

// `patienceMs` is the pause in typing after which the file is read for errors.
const FILE_KINDS = [
  { name: 'promela', ending: /\.(pml|prom|promela|spin|pr)$/i, mode: 'promela', patienceMs: 300 },
  { name: 'header', ending: /\.(h|inc)$/i, mode: 'promela', patienceMs: 300 },
  { name: 'tla', ending: /\.tla$/i, mode: 'tla', patienceMs: 900 },
  { name: 'config', ending: /\.cfg$/i, mode: 'tla', patienceMs: 900 },
  { name: 'json', ending: /\.json$/i, mode: 'task', patienceMs: 300 },
  { name: 'other', ending: /(?:)/, mode: null },
];

function kindOf(path) {
  return FILE_KINDS.find(({ ending }) => ending.test(path ?? ''));
}

// With its slash; empty at the top.
function folderOf(path) {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

function stemOf(path) {
  return path.replace(/^.*\/|\.[^./]*$/g, '');
}

// The files that a new one of this name brings: a spec needs its .cfg.
function starterFiles(path) {
  const kind = kindOf(path).name;
  if (kind === 'tla')
    return { [path]: specStarter(stemOf(path)), [path.replace(/\w+$/, 'cfg')]: CONFIG_STARTER };
  return { [path]: { promela: PROMELA_STARTER, json: TRACE_STARTER }[kind] ?? '' };
}
