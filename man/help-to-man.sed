# Turns one command's --help into a subsection of a man page.
/^(Usage:|Help Options:|Application Options:|)$/d
/^  (-h, --help|--json|--socket)/d
s/\\/\\e/g
s/-/\\-/g
s/'/\\(aq/g
s/^\./\\\&./
2{
s/^  spinctl (.*) \[OPTION[^]]*\](.*)/.SS "\1\2"/
b
}
4s/$/./
s/`([^`]*)`/\\fB\1\\fR/g
/^Examples:/,${
s/^Examples:/.PP\n.EX/
$s/$/\n.EE/
b
}
s/^  ((\\-., )?\\-\\-[^ ]+) +/.TP\n.B \1\n/
