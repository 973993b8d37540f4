#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# usage: embed.sh DIRECTORY/NAME.html
# Prints C that defines NAME_page: the page, with the style sheets and scripts that it links
# copied in, and with @POLICY@ replaced by a policy that allows those and nothing else.
set -eu

page=$1
directory=$(dirname "$page")
STYLE='s/^<link rel="stylesheet" href="\(.*\)">$/\1/p'
SCRIPT='s/^<script src="\(.*\)"><\/script>$/\1/p'

# hashes PATTERN: of the files that it finds in the page.
hashes() {
	sed -n "$1" "$page" | while read -r name; do
		bytes=$(sha256sum <"$directory/$name" | sed 's/ .*//; s/../\\x&/g')
		printf " 'sha256-%s'" "$(env printf "$bytes" | base64)"
	done
}

# inline ELEMENT PATTERN LINE: fails if the line links no such file.
inline() {
	name=$(printf '%s\n' "$3" | sed -n "$2")
	[ "$name" ] || return 1
	printf '<%s>' "$1"
	cat "$directory/$name" || exit
	printf '</%s>\n' "$1"
}

policy="default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; worker-src blob:"
policy="$policy; style-src$(hashes "$STYLE"); script-src$(hashes "$SCRIPT")"
whole=$(sed "s|@POLICY@|$policy|" "$page" | while IFS= read -r line; do
	inline style "$STYLE" "$line" || inline script "$SCRIPT" "$line" || printf '%s\n' "$line"
done)

echo "const char $(basename "$page" .html)_page[] ="
printf '%s\n' "$whole" | od -An -v -to1 | sed 's/ /\\/g; s/.*/"&"/'
echo ';'
