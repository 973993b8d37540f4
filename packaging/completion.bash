# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Completion for bash. It asks the utility for its commands, options and events.

# The last of a list, as in "cycles,ins" or "{cycles,ins".
_pmuctl_events() {
	local before='' name

	[[ $2 != *[,\{]* ]] || before=${2%"${2##*[,\{]}"}
	while read -r name _; do
		[[ $before$name != "$2"* ]] || COMPREPLY+=("$before$name")
	done < <("$1" list --no-desc 2>/dev/null | grep '^  [^ ]')
}

_pmuctl() {
	local program=${1/#\~\//$HOME/} word=$2 previous=$3 choices

	COMPREPLY=()
	[[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
	if ((COMP_CWORD == 1)); then
		choices="$("$program" --help | awk '/^  [a-z]/ { print $1 }') --help --version"
	elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
		[[ $previous != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- "$word")
		return
	elif [[ $previous == -e || $previous == --event ]]; then
		_pmuctl_events "$program" "$word"
		return
	elif [[ $word == -* ]]; then
		choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
			sed -En 's/^ {2,6}(-([^ ]| [^ ])*).*/\1/p' | grep -oE -- '--[a-z-]+')
		choices+=' --help'
	else
		return
	fi
	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _pmuctl pmuctl
