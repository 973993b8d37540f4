# SPDX-License-Identifier: GPL-2.0-only
# The build-id cache. What needs root or a kernel of our own is in the guest suite "names".

# shellcheck source=tests/tools/names/common.sh
. "$BATS_TEST_DIRNAME/names/common.sh"

# keep FILE...
keep() {
	name_places keep "${@/#/$PWD/}" >ids 2>notices
}

# filler NAME: a file of 10 KiB.
filler() {
	printf "$1\n%.0s" {1..5120} >"$1"
}

# kept NAME...: the cache has these files, and no others.
kept() {
	same "$(cat cache/*.program | grep -x '[a-z]' | sort -u | xargs)" "$*"
}

@test "cache: names and lines outlast the program and its debug file" {
	build program
	split program
	keep program
	same "$(<ids)" "$(id_of program)"
	same "$(stat -c '%a %h' cache/* | xargs) $(stat -c %a cache)" '600 1 600 1 700'
	rm program.debug
	: >program
	names_all program.whole --id "$(<ids)" "$PWD/program"
	lines_of_all program.whole --id "$(<ids)" "$PWD/program"
}

@test "cache: an entry stays as it is, unless a better copy comes" {
	build whole
	"$TOOLS-strip" -o program whole
	keep program
	inode=$(stat -c %i cache/*)
	keep program
	same "$(stat -c %i cache/*)" "$inode"
	keep whole program
	cmp whole cache/*
	names_all whole --id "$(id_of whole)" "$PWD/program"

	for size in 0 5000; do
		truncate -s $size cache/*
		keep whole
		cmp whole cache/*
	done
}

@test "cache: where it is" {
	filler a
	unset PMUCTL_BUILDID_DIR
	keep a
	XDG_CACHE_HOME=$PWD/xdg/deep keep a
	XDG_CACHE_HOME=relative keep a
	same "$(find . -name '*.program' -printf '%h\n' | sort | xargs)" \
		'./home/.cache/pmuctl/build-ids ./xdg/deep/pmuctl/build-ids'
}

@test "cache: the least recently used go first, and nothing of others" {
	export PMUCTL_BUILDID_SIZE=30K
	for name in a b c d; do
		filler $name
	done
	for name in a b c; do
		keep $name
		touch -d "@$((++time))" "cache/$(<ids).program"
	done
	others=(notes "$(<ids)" "$(<ids).program.mine")
	(cd cache && touch -d @0 "${others[@]}")
	keep a d
	kept a c d
	PMUCTL_BUILDID_SIZE=1 keep a
	same "$(find cache -type f -printf '%f\n' | sort)" "$(printf '%s\n' "${others[@]}" | sort)"
}

@test "cache: sizes" {
	filler a
	filler b
	for size in 10240 10k 10KB 10KiB ' 10 K'; do
		rm -rf cache
		PMUCTL_BUILDID_SIZE=$size keep a b
		noticed "$PWD/b .*raise PMUCTL_BUILDID_SIZE"
		kept a
	done
	rm -r cache
	for size in lots -1 1.5G 10KK 99999999999T; do
		PMUCTL_BUILDID_SIZE=$size keep a b
		noticed "PMUCTL_BUILDID_SIZE is '$size'; give a size"
	done
	PMUCTL_BUILDID_SIZE=0 keep a
	same "$(<notices)" ''
	[ ! -e cache ]
}

@test "cache: a directory that others can write to is not used" {
	build whole
	keep whole
	chmod 777 cache
	same "$(names "$(offset_of fn_start whole)" --id "$(<ids)" /gone)" '?'
	filler a
	keep a
	noticed 'another user owns it or can write to it'
	cmp whole cache/*
}

@test "cache: a file that cannot be written gets one notice, and leaves nothing" {
	filler a
	filler b
	(ulimit -f 4 && keep a b)
	noticed 'File too large'
	same "$(ls -A cache)" ''
}

@test "cache: a killed writer's draft goes, and a living one's stays" {
	filler a
	keep a
	dead=cache/$(printf %040d 1).draft living=cache/$(printf %040d 2).draft
	echo half | tee "$dead" >"$living"
	flock "$living" name_places keep "$PWD/a"
	[ ! -e "$dead" ]
	[ -e "$living" ]
}

@test "cache: recorders at the same time" {
	for name in {a..z}; do
		filler "$name"
	done
	seq 6 | xargs -P6 -I{} name_places keep "$PWD"/[a-z] >ids 2>notices
	same "$(<notices)" ''
	same "$(cat cache/* | wc -c)" $((26 * 10240))
	kept {a..z}
}

@test "cache: the vDSO, which is never a 32-bit task's" {
	TOOLS=$(gcc -dumpmachine)
	id=$(name_places keep --kind vdso vdso)
	cp cache/* vdso
	same "$(id_of vdso)" "$id"
	read -r place name < <(nm -D vdso | awk '/ T __.*getres/ { sub(/@.*/, ""); print $1, $3 }')
	rm -r cache
	same "$(names "$place" --kind vdso --id "$id" '[vdso]')" "$name+0"
	same "$(names "$place" --kind vdso '[vdso]')" "$name+0"
	for flags in --32 "--32 --id $id" '--release 9.9' '--id 0123456789abcdef'; do
		# shellcheck disable=SC2086 # a list of words
		same "$(names "$place $place" --kind vdso $flags '[vdso]')" '? ?'
		noticed 'no names for the vDSO'
	done

	# Another kernel's.
	TOOLS=$X86
	build whole -shared -fPIC
	keep whole
	names_all whole --kind vdso --id "$(<ids)" --release 9.9 '[vdso]'
}
