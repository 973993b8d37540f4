# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The cache of downloads and builds. It lives outside the checkout, so that
# every clone shares it; delete it to pick up newer Debian packages.

CACHE=$(realpath -m "${PMUCTL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pmuctl}")

say() {
	echo "vm: $*" >&2
}

die() {
	say "$@"
	exit 125
}

digest() {
	sha256sum | cut -c1-16
}

# locked NAME COMMAND...: run COMMAND as the only user of the entry NAME.
locked() {
	mkdir -p "$CACHE/locks"
	(
		flock 9
		"${@:2}"
	) 9>"$CACHE/locks/$1"
}

# refresh NAME KEY RECIPE ARG...: unless $CACHE/NAME was made for KEY, run
# "RECIPE $CACHE/NAME ARG...". The caller holds the entry's lock.
refresh() {
	local dir=$CACHE/$1 key=$2 status

	if [[ -f $dir.key && -d $dir && $(<"$dir.key") == "$key" ]]; then
		return
	fi
	say "preparing $1 (log: $dir.log)"
	rm -f "$dir.key"
	mkdir -p "$dir"
	# Not "if ! (...)", which would turn errexit off inside the recipe.
	set +e
	(
		set -e
		"$3" "$dir" "${@:4}"
	) </dev/null >"$dir.log" 2>&1
	status=$?
	set -e
	if ((status)); then
		tail -n 60 "$dir.log" >&2
		die "could not prepare $1"
	fi
	echo "$key" >"$dir.key"
}

# cached NAME INPUT RECIPE ARG...: refresh an entry whose contents follow from
# INPUT, from the recipe's own text and from its arguments.
cached() {
	local key

	key=$({ declare -f "$3"; printf '%s\n' "${@:2}"; } | digest)
	locked "$1" refresh "$1" "$key" "${@:3}"
}

# The identity of an entry as it stands, for the entries built on top of it.
generation() {
	stat -c %y "$CACHE/$1.key"
}

empty_dir() {
	rm -rf "$1"
	mkdir -p "$1"
}
