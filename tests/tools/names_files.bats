# SPDX-License-Identifier: GPL-2.0-only
# Finding the recorded build of a program, its debug files and JITs' maps, and no others.
# shellcheck disable=SC2030,SC2031 # a test's choice of TOOLS is meant to end with it

# shellcheck source=tests/tools/names/common.sh
. "$BATS_TEST_DIRNAME/names/common.sh"

# has_no_names PATTERN ARGUMENT...: for the code of the file "whole".
has_no_names() {
	local place

	place=$(offset_of fn_static whole)
	same "$(names "$place $place" "${@:2}")" '? ?'
	noticed "$1"
}

@test "names: debug files by link, by build id and by path" {
	build program
	split program
	names_all program.whole "$PWD/program"
	lines_of_all program.whole "$PWD/program"
	mkdir .debug
	mv program.debug .debug
	names_all program.whole "$PWD/program"

	id=$(id_of program)
	mkdir -p root/usr/{bin,lib/debug/{usr/,}bin}
	cp program root/usr/bin
	for path in "$(in_id_tree root program)" root/usr/lib/debug/{usr/bin/program.debug,bin/program}; do
		cp .debug/program.debug "$path"
		names_all program.whole --id "$id" --symfs root /usr/bin/program
		rm "$path"
	done
	same "$(names "$(offset_of fn_static program.whole)" --id "$id" --symfs root /usr/bin/program)" '?'
}

@test "names: another build's debug file is passed over, by id or by CRC" {
	for style in sha1 none; do
		build program -Wl,--build-id=$style
		split program
		names_all program.whole "$PWD/program"
		build other -Wl,--build-id=$style -DVERSION=2
		"$TOOLS-objcopy" --only-keep-debug other program.debug
		same "$(names "$(offset_of fn_static program.whole)" "$PWD/program")" '?'
	done
}

@test "names: a debug link to a vast sparse file is not followed to its end" {
	build program -Wl,--build-id=none
	split program
	truncate -s 1T program.debug
	same "$(offset_of fn_static program.whole | timeout 60 name_places functions "$PWD/program")" '?'
}

@test "names: a program that has moved since its debug file was made" {
	build program -no-pie -Wl,--build-id=0x1234567812345678
	split program
	build moved -no-pie -Wl,--build-id=0x1234567812345678,-Ttext-segment=0x3a400000
	"$TOOLS-objcopy" --strip-all --add-gnu-debuglink=program.debug moved prelinked
	names_all moved "$PWD/prelinked"
	lines_of_all moved "$PWD/prelinked"
}

@test "names: MiniDebugInfo" {
	build program
	split program
	"$TOOLS-objcopy" --strip-debug program.debug mini
	xz mini
	rm program.debug
	"$TOOLS-objcopy" --add-section .gnu_debugdata=mini.xz program
	names_all program.whole "$PWD/program"
}

@test "names: dwz's shared file, which the cache keeps too" {
	build whole -gdwarf-4
	build other -gdwarf-4 -DVERSION=2
	cp whole program
	mkdir shared
	dwz -m shared/file -r program other
	grep -q innermost shared/file
	lines_of_all whole "$PWD/program"

	id=$(name_places keep "$PWD/program")
	rm shared/file
	mkfifo shared/file
	lines_of_all whole --id "$id" "$PWD/program"
	rm -r cache
	same "$(name_places sources "$PWD/program" <places 2>notices | sort -u)" '?'
	noticed 'needs a dwz file'
}

@test "names: the host's C library, with its debug package" {
	TOOLS=$(gcc -dumpmachine)
	libc=$(readlink -f "$(gcc -print-file-name=libc.so.6)")
	debug=$(id_of "$libc" | sed 's|..|/usr/lib/debug/.build-id/&/|; s/$/.debug/')
	read -r start offset < <(objdump -h "$libc" | awk '$2 == ".text" { print $4, $6 }')
	nm -S "$debug" | grep ' [tTWi] ' | awk 'NF == 4 { print $1, $4 }' | sort -u >symbols
	cut -d' ' -f1 symbols | uniq >addresses
	perl -ne "printf qq(%x\n), hex() - 0x$start + 0x$offset" addresses |
		name_places functions "$libc" | sed 's/+0$//; s/@.*//' | paste -d' ' addresses - >found
	(($(wc -l <found) > 3000))
	same "$(sed 's/@.*//' symbols | sort | comm -13 - found)" ''
}

@test "names: a changed or missing file gets one notice, and no names" {
	build whole
	id=$(id_of whole)
	build program -DVERSION=2
	has_no_names "$PWD/program: it has changed" --id "$id" "$PWD/program"
	has_no_names 'it is gone' --id "$id" "$PWD/none"
	echo text >text
	has_no_names 'not an ELF program' --id "$id" "$PWD/text"
	mkfifo fifo
	for path in "$PWD/fifo" /dev/null "$PWD" /proc/self/status; do
		has_no_names 'not a regular file' --id "$id" "$path"
	done
	same "$(names 1000 '[stack]' //anon)" '? ?'
	same "$(<notices)" ''
}

@test "names: with no build id, the inode and the time must agree, or the contents" {
	build whole -Wl,--build-id=none
	inode=$(stat -c %i whole)
	touch -d @2000 whole
	names_all whole --inode "$inode" --ended 3000 "$PWD/whole"
	has_no_names 'not the file that was recorded' --inode $((inode + 1)) "$PWD/whole"
	has_no_names 'has changed' --inode "$inode" --ended 1000 "$PWD/whole"
	has_no_names 'another kind of machine' --arch vax "$PWD/whole"

	cp whole program
	id=$(name_places id "$PWD/program")
	names_all whole --id "$id" "$PWD/program"
	sed -i s/fn_static/fn_STATIC/ program
	has_no_names 'has changed' --id "$id" "$PWD/program"
	name_places keep "$PWD/whole"
	names_all whole --id "$id" "$PWD/program"
}

# Recordings hold this id. The check values of CRC-32 and Adler-32 are 0xcbf43926 and 0x091e01de.
@test "names: the id of a file's contents is its CRC-32, its Adler-32, its size and a mark" {
	mark=$(printf 'content\0' | od -An -tx1 | tr -d ' ')
	printf 123456789 >digits
	[ "$(name_places id "$PWD/digits")" = "2639f4cbde011e0909000000$mark" ]
}

@test "names: short, padded and long build ids" {
	for style in md5 0x0123456789abcdef "0x$(printf 'ab%.0s' {1..32})"; do
		build whole -Wl,--build-id="$style"
		id=$(id_of whole | cut -c-40)
		padded=$(printf '%-40s' "$id" | tr ' ' 0)
		same "$(name_places keep "$PWD/whole")" "$id"
		names_all whole --id "$padded" "$PWD/whole"
		names_all whole --id "$padded" "$PWD/none"
		has_no_names 'has changed' --id "${id:0:14}" "$PWD/whole"
	done
}

@test "names: deleted files, --symfs and perf's cache" {
	build whole
	id=$(id_of whole)
	names_all whole --id "$id" "$PWD/whole (deleted)"
	same "$(name_places name '/bin/a b (deleted)' <<<0)" 'a b'

	mkdir -p root/{bin,opt}
	cp whole root/opt/program
	ln -s /opt/program root/bin/program
	names_all whole --id "$id" --symfs root/ /bin/program
	has_no_names 'symfs does not have it' --id "$id" --symfs root "$PWD/whole"
	run -125 name_places functions --symfs none /bin/program

	perf buildid-cache --add whole
	names_all whole --id "$id" /bin/gone
}

@test "names: JIT maps" {
	printf '%b' '1000 100 old\n0x2000 0X10 with spaces (and more)\r\n' 'junk\n\n3000 10\n' \
		'4000 -1 negative\nfffffffffffffff0 100 wraps\n10000000000005000 10 too_large\n' \
		'1040 10 newer\n1050 10 covered\n1048 20 newest\n6000 0 empty\n' \
		"7000 10 $(head -c 300000 /dev/zero | tr '\0' x)\n" \
		' 8000\t10\t_ZN1a1bE\n9000 10 unfinished' >map
	same "$(names '1000 1047 1048 1050 1068 1100' --kind jit "$PWD/map")" \
		'old+0 newer+7 newest+0 newest+8 old+68 ?'
	same "$(names '200f 2010 3000 4000 fffffffffffffff0 5000 6000 7000 8000 9000' --kind jit "$PWD/map")" \
		'with spaces (and more)+f ? ? ? ? ? ? ? _ZN1a1bE+0 unfinished+0'
	same "$(names 1000 --kind jit "$PWD/none")" '?'
	same "$(<notices)" ''
}

@test "names: a JIT's map as people and their tools write it" {
	printf '\xef\xbb\xbf1000 10 marked\n2000 10 padded \t\r\n3000 10  \n' >map
	same "$(names '1000 2000 3000' --kind jit "$PWD/map")" 'marked+0 padded+0 ?'
	same "$(<notices)" ''
	for line in 1000,10,name '1000-1010 name' 'name 1000 10'; do
		echo "$line" >map
		same "$(names '1000 1001' --kind jit "$PWD/map")" '? ?'
		noticed 'no valid line; write START SIZE NAME'
	done
}

@test "names: a JIT's map as it was recorded" {
	echo '1000 10 recorded' >map
	id=$(name_places keep --kind jit "$PWD/map")
	echo '1000 10 later' >>map
	same "$(names 1000 --kind jit "$PWD/map")" later+0
	same "$(names 1000 --kind jit --id "$id" "$PWD/none")" recorded+0
	rm -r cache
	same "$(names 1000 --kind jit --id "$id" "$PWD/map")" recorded+0
	echo '1000 10 stranger' >map
	same "$(names '1000 1000' --kind jit --id "$id" "$PWD/map")" '? ?'
	noticed 'has changed'
}

# await_name PLACE NAME: from the coprocess.
await_name() {
	local answer

	for _ in {1..100}; do
		echo "$1" >&"${COPROC[1]}"
		read -r answer <&"${COPROC[0]}"
		[[ $answer != "$2" ]] || break
		sleep 0.1
	done
	same "$answer" "$2"
}

@test "names: a JIT's map that grows, or is written anew" {
	echo '1000 10 first' >map
	coproc name_places functions --kind jit "$PWD/map" 3>&-
	await_name 2000 '?'
	echo '2000 10 second' >>map
	await_name 2000 second+0
	await_name 1000 first+0

	printf '%s\n' '2000 10 longer' '3000 10 than' '4000 10 before' >map
	await_name 2000 longer+0
	await_name 1000 '?'
	echo '2000 10 short' >map
	await_name 2000 short+0
	echo '2000 10 equal' >map
	await_name 2000 equal+0
}

@test "names: a JIT's map need not fit in memory" {
	export ASAN_OPTIONS=max_allocation_size_mb=8
	truncate -s 20M map
	printf '\n1000 10 last\n' >>map
	id=$(name_places keep --kind jit "$PWD/map")
	same "$(names 1000 --kind jit --id "$id" "$PWD/none")" last+0
	rm -r cache
	same "$(names 1000 --kind jit --id "$id" "$PWD/map")" last+0

	truncate -s 4G map
	same "$(PMUCTL_BUILDID_SIZE=1T name_places keep --kind jit "$PWD/map" 2>notices)" ''
	noticed '4 GiB or more'
}

# A small program stands in for the kernel.
@test "names: a vmlinux, moved to the anchor" {
	mkdir -p root/boot
	build whole -static -Wl,-Ttext=0x1000000
	cp whole root/boot/vmlinux-9.9
	anchor=0x$("$TOOLS-nm" whole | awk '$3 == "fn_start" { print $1 }')
	target=0x$("$TOOLS-nm" whole | awk '$3 == "fn_static" { print $1 }')
	place=$(printf %x $((0xffffffff9a000000 + target - anchor)))
	kernel=(--kind kernel --anchor fn_start --base ffffffff9a000000 --release 9.9 --symfs root k)

	same "$(names "$place ffffffff9b000000" --id "$(id_of whole)" "${kernel[@]}")" 'fn_static+0 ?'
	same "$(name_places sources --id "$(id_of whole)" "${kernel[@]}" <<<"$place")" \
		"$("$TOOLS-addr2line" -e whole "$target" | cut -d' ' -f1)"
	same "$(names "$place $place" --id 0123456789abcdef "${kernel[@]}")" '? ?'
	noticed 'another kernel is running'
	same "$(names "$place" "${kernel[@]}")" '?'
}

@test "names: perf's copy of kallsyms, moved to the anchor" {
	mkdir -p home/.debug/.build-id/01/23456789abcdef
	printf '%b\n' '0000000000000000 A percpu' 'ffffffff81000000 T _text' \
		'ffffffff81000000 T startup' 'ffffffff81000100 t alias' 'ffffffff81000100 W shown' \
		'ffffffff81000200 T _etext' 'ffffffff82000000 D data' 'ffffffff83000000 t init' \
		'ffffffff83000010 D more_data' 'ffffffffc0000000 t foreign\t[module]' \
		>home/.debug/.build-id/01/23456789abcdef/kallsyms
	same "$(names "$(echo ffffffff9{10000ff,1000100,10001ff,1000200,2000000,300000f,3000010})" \
		--kind kernel --id 0123456789abcdef00000000 --anchor _text --base ffffffff91000000 k)" \
		'startup+ff shown+0 shown+ff ? ? init+f ?'
}

@test "names: a module's file, as far as its first section goes" {
	compile -r -o some-module.ko "$SOURCES/shapes.S"
	id=$(id_of some-module.ko)
	xz some-module.ko
	module=(--kind module --base ffffffffc0001000 "$PWD/some-module.ko.xz")
	same "$(names "$(echo ffffffffc00010{07,08,21,c0})" --id "$id" "${module[@]}")" \
		'sized+7 ? nested+1 ?'
	same "$(names ffffffffc0001000 --id 0123456789abcdef "${module[@]}")" '?'
	noticed '\[some_module\]: it is not loaded'
	same "$(names ffffffffc0001000 "${module[@]}")" '?'
}

@test "names: of objects, and of the kernel's JIT" {
	same "$(name_places name --kind module /lib/modules/6.1/snd-hda.ko.xz '[ext4]' <<<0 | xargs)" \
		'[snd_hda] [ext4]'
	same "$(names ffffffffc0001020 --kind kernel-jit --base ffffffffc0001000 bpf_prog_1)" \
		bpf_prog_1+20
}
