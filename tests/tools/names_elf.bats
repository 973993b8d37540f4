# SPDX-License-Identifier: GPL-2.0-only
# Functions, PLT entries and lines of programs, however they were built.
# shellcheck disable=SC2030,SC2031 # a test's choice of TOOLS is meant to end with it

# shellcheck source=tests/tools/names/common.sh
. "$BATS_TEST_DIRNAME/names/common.sh"

# names_plt FILE FUNCTION...: where fn_calls_FUNCTION calls to is FUNCTION@plt.
names_plt() {
	local name offset

	for name in "${@:2}"; do
		# On i386, an earlier call only finds the program's address.
		offset=$("$TOOLS-objdump" -dF --disassemble="fn_calls_$name" "$1" |
			sed -nE 's/.*\s(call|bl|blx)\s.*File Offset: 0x(.*)\)/\2/p' | tail -1)
		same "$(names "$offset $(printf %x $((0x$offset + 7)))" "$PWD/$1")" \
			"$name@plt+0 $name@plt+7"
	done
}

# links_and_names FLAG...: against a library.
links_and_names() {
	echo "with ${COMPILER-$TOOLS-gcc} $*"
	compile -shared -fPIC -o library.so "$SOURCES/library.c"
	compile -o program -Wl,-e,fn_start "$SOURCES/program.c" library.so "$@"
	names_all program "$PWD/program"
	names_plt program alpha beta gamma_ chosen
}

@test "names: x86-64, by each linker" {
	for linker in bfd gold; do
		links_and_names -fuse-ld=$linker -pie -fPIC
		links_and_names -fuse-ld=$linker -no-pie -fno-pie -Wl,-z,now
	done
	links_and_names -shared -fPIC -Wl,-z,noseparate-code,-Bsymbolic
	links_and_names -fPIC -fcf-protection -Wl,-z,ibtplt
	COMPILER="clang --target=$X86 -fuse-ld=lld"
	links_and_names -pie -fPIC
	links_and_names -no-pie -fno-pic -fcf-protection -Wl,-z,separate-code
}

@test "names: static programs, and odd addresses" {
	for flags in -static -static-pie '-static -fuse-ld=gold' \
		'-no-pie -Wl,-Ttext-segment=0x3a400000' '-no-pie -Wl,-Ttext=0x7001230' \
		'-static -Wl,-N,--no-warn-rwx-segments'; do
		echo "with $flags"
		# shellcheck disable=SC2086 # a list of words
		build program $flags
		names_all program "$PWD/program"
	done
	build program -static
	names_plt program chosen
}

@test "names: i386" {
	COMPILER="$X86-gcc -m32"
	links_and_names -pie -fPIC
	links_and_names -no-pie -fno-pie
	links_and_names -pie -fPIC -fcf-protection -Wl,-z,ibtplt,-z,now
	COMPILER="clang --target=i386-linux-gnu -fuse-ld=lld"
	links_and_names -pie -fPIC
}

@test "names: arm64, with BTI and PAC too" {
	TOOLS=$ARM64
	links_and_names -pie -fPIC
	links_and_names -no-pie -fno-pie -mbranch-protection=standard
	links_and_names -no-pie -fno-pie -mbranch-protection=standard -Wl,-z,pac-plt
	links_and_names -fuse-ld=gold -pie -fPIC
	COMPILER="clang --target=$ARM64 -fuse-ld=lld"
	links_and_names -pie -fPIC -mbranch-protection=bti
}

@test "names: 32-bit Arm and Thumb" {
	TOOLS=arm-linux-gnueabihf
	for flags in '-marm -fuse-ld=lld' '-mthumb -fuse-ld=lld' "-mthumb --ld-path=$TOOLS-ld"; do
		COMPILER="clang --target=armv7-linux-gnueabihf $flags" links_and_names -pie -fPIC
	done
}

@test "names: the stubs of lazy binding are their function's too" {
	compile -shared -fPIC -o library.so "$SOURCES/library.c"
	compile -o program -Wl,-e,fn_start,-z,ibtplt -fPIC "$SOURCES/program.c" library.so
	plt=0x$("$TOOLS-objdump" -h program | awk '$2 == ".plt" { print $6 }')
	# They come after one that all share, in the order of the entries that are called.
	same "$(names "$(seq $((plt)) 16 $((plt + 48)) | xargs printf '%x\n')" "$PWD/program")" \
		"? $("$TOOLS-objdump" -d -j .plt.sec program | sed -n 's/.*<\(.*\)>:$/\1+0/p' |
			sed 's/.*ABS.*@/chosen@/' | xargs)"
}

# in_shapes OFFSETS: from the first function.
in_shapes() {
	local offset places=()

	for offset in $1; do
		places+=("$(printf %x $((0x$(offset_of sized shapes) + 0x$offset)))")
	done
	names "${places[*]}" "$PWD/shapes"
}

@test "names: gaps, nested and sizeless symbols, and aliases" {
	compile -shared -o shapes -Wl,--eh-frame-hdr "$SOURCES/shapes.S"
	same "$(in_shapes '0 7 8 f')" 'sized+0 sized+7 ? ?'
	same "$(in_shapes '1f 20 23 24 28 3f')" 'outer+f nested+0 nested+3 outer+14 outer+18 outer+2f'
	same "$(in_shapes '40 4f 50 5f 60')" 'sizeless+0 sizeless+f label_outside+0 label_outside+f ?'
	same "$(in_shapes '70 80')" 'a_best+0 __b_local+0'
	same "$(in_shapes '9f a0 bf c0')" 'unwound+f ? last+f ?'
	same "$(names '0 ffffffffffffffff' "$PWD/shapes")" '? ?'

	# Now anything may follow a sizeless symbol.
	"$TOOLS-strip" shapes
	same "$(in_shapes '20 40 50 80 9f a0')" 'outer+10 sizeless+0 ? b_weak+0 unwound+f ?'
}

@test "names: C++ and Rust are demangled as by c++filt, with no parameters or hash" {
	# shellcheck disable=SC2016 # the dollars are Rust's
	mangled=(_ZN4shop4Cart5totalEi _ZNSt6vectorIlSaIlEE9push_backERKl _ZN4shop4CartpLEi.cold
		_ZN4core3fmt5write17h0123456789abcdefE
		'_ZN42_$LT$$RF$T$u20$as$u20$core..fmt..Debug$GT$3fmt17h5f1e2d3c4b6a7988E'
		_RNvNtCs1234_7mycrate3foo3bar _RINvCs1234_7mycrate3sumlEB2_ _Znot_mangled plain)
	printf '.type "%s", @function\n' "${mangled[@]}" >mangled.s
	printf '"%s": nop\n' "${mangled[@]}" >>mangled.s
	compile -shared -o mangled mangled.s
	start=0x$(offset_of "${mangled[0]}" mangled)
	offsets=$(seq $((start)) $((start + ${#mangled[@]} - 1)) | xargs printf '%x\n')

	plain=$(c++filt -p -i "${mangled[@]}" | sed 's/$/+0/' | paste -sd' ')
	[[ $plain == *'Cart::total+0 '*' <&T as core::fmt::Debug>::fmt+0 mycrate::foo::bar+0 '* ]]
	same "$(names "$offsets" "$PWD/mangled")" "$plain"
	same "$(names "$offsets" --mangled "$PWD/mangled")" "${mangled[*]/%/+0}"
}

@test "names: lines and inlined functions are addr2line's" {
	for flags in -gdwarf-5 '-gdwarf-4 -no-pie' -gdwarf-2 -m32 -gz \
		'-ffunction-sections -Wl,--gc-sections'; do
		echo "with $flags"
		# shellcheck disable=SC2086 # a list of words
		build program $flags
		lines_of_all program "$PWD/program"
	done
	TOOLS=$ARM64 build program
	TOOLS=$ARM64 lines_of_all program "$PWD/program"
}

@test "names: lines with no .debug_aranges, and after LTO" {
	COMPILER="clang --target=$X86 -fuse-ld=lld -gdwarf-4" build program
	run -1 grep -q debug_aranges program
	lines_of_all program "$PWD/program"
	COMPILER="clang --target=$X86 -fuse-ld=lld -gdwarf-4" build program -flto
	lines_of_all program "$PWD/program"
	build program -flto -gdwarf-4
	lines_of_all program "$PWD/program"
}

@test "names: split DWARF gives lines, and its other files stay unopened" {
	for version in 4 5; do
		build whole -gdwarf-$version
		build program -gdwarf-$version -gsplit-dwarf
		for file in *.dwo; do
			rm "$file"
			mkfifo "$file"
		done
		instructions whole
		"$TOOLS-addr2line" -e whole <addresses | cut -d' ' -f1 >expected
		timeout 60 name_places sources "$PWD/program" <places | diff expected -
		rm ./*.dwo
	done
}

@test "names: inlined C++" {
	TOOLS=$(gcc -dumpmachine)
	g++ -O2 -gdwarf-4 -o program "$SOURCES/templates.cc"
	lines_of_all program "$PWD/program"
	name_places sources "$PWD/program" <places | grep -q 'std::vector<long, .*>::push_back /'
	same "$(names "$(offset_of _Znwm@plt program)" "$PWD/program")" 'operator new@plt+0'
}

@test "names: a damaged program ends nothing" {
	build program -pie -fPIC
	instructions program
	awk 'NR % 8 == 0' places >some
	mkdir damaged
	perl -0777 -ne '
		srand 20240607;
		for my $number (1 .. 600) {
			my $copy = $_;
			# The headers at either end most of all.
			for (0 .. rand 12) {
				my $at = (rand 1500, length($copy) - 1 - rand 4000, rand length $copy)[rand 3];
				substr($copy, $at, 1) = chr((0, 255, 128, rand 256)[rand 4]);
			}
			open my $file, ">", "damaged/$number";
			print $file $number % 20 ? $copy : substr $copy, 0, rand length $copy;
		}' program
	# With few descriptors, which so many objects must not use up.
	ulimit -n 32
	for action in functions sources; do
		name_places $action "$PWD"/damaged/* "$PWD/program" <some >found 2>notices
		name_places $action "$PWD/program" <some | diff - <(awk 'NR % 601 == 0' found)
		same "$(grep -o '/damaged/[0-9]*' notices | sort | uniq -d)" ''
	done
	name_places keep "$PWD"/damaged/* >ids
}
