# shellcheck shell=bash
# Completion for spinctl. Commands and options are read from --help, so they are always current.

_spinctl_words() {
  local program=$1 current=$2 previous=$3 command=$4 action=$5
  case $previous in
  --status) echo PASS FAIL ERROR ;;
  --format) echo text html junit csv ;;
  --search) echo auto pan parallel ;;
  --user | --proxy-user) compgen -u ;;
  --socket) ;;
  *)
    if [[ $current == -* ]]; then
      "$program" ${command:+"$command"} ${action:+"$action"} --help 2>/dev/null |
        sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p'
      [[ $command ]] || echo --socket --help --version
    elif [[ -z $command || $command == help ]]; then
      "$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
    elif [[ $previous == "$command" ]]; then
      # The first argument in the usage line is RUN, a list of actions, or else a file.
      "$program" "$command" --help 2>/dev/null |
        sed -n '2{s/.*\] RUN.*/last/p;s/.*\] \([a-z]*|[a-z|]*\) .*/\1/p}' | tr '|' ' '
    fi
    ;;
  esac
}

_spinctl() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local index words=() action=
  # Bash splits --option=value into three words.
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $current == = ]] && current=
  for ((index = 1; index < COMP_CWORD; index++)); do
    case ${COMP_WORDS[index - 1]}/${COMP_WORDS[index]} in
    --socket/* | =/*) ;;
    *) [[ ${COMP_WORDS[index]} == -* ]] || words+=("${COMP_WORDS[index]}") ;;
    esac
  done
  [[ ${words[0]:-} == assignment ]] && action=${words[1]:-}
  mapfile -t COMPREPLY < <(compgen -W \
    "$(_spinctl_words "${COMP_WORDS[0]}" "$current" "$previous" "${words[0]:-}" "$action")" \
    -- "$current")
}

complete -o default -F _spinctl spinctl
