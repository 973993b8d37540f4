#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# usage: foreign.sh make|read
# The guests' part of tests/vm/foreign.bats. "make" leaves recordings in /out, with their programs
# and perf's reports. "read" takes them from /with/made, and leaves our reports.
set -e
HERE=$(dirname "$0")
# shellcheck source=tests/guest/tables.sh
. "$HERE/tables.sh"

# digest NAME TOOL OPTION...
digest() {
	name=$1
	shift
	table "$@" --no-inline >rows
	case $name in
	*.flat) ten_hottest <rows ;;
	*) of_tree <rows ;;
	esac >"/out/$name.rows"
}

# make_with TOOL READER
make_with() {
	"$1" record -o "/out/$1.flat" -e cycles -c 50021 -- /opt/tree system_calls 5
	"$1" record -o "/out/$1.fp" -e cycles:u -c 100003 -g -- /opt/tree-fp tree 2
	"$1" record -o "/out/$1.dwarf" -e cycles:u -c 100003 --call-graph dwarf -- /opt/tree tree 2
	for kind in flat fp dwarf; do
		digest "$1.$kind" "$2" -i "/out/$1.$kind"
	done
}

make_all() {
	echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent
	mkdir /out/root
	# shellcheck disable=SC2046 # these names have no spaces
	tar -ch /opt $(grep -o '/.*/\(libc\.so\|ld-linux\).*' /proc/$$/maps | sort -u) |
		tar -x -C /out/root
	make_with pmuctl perf
	make_with perf perf
	make_with perf-6.1 perf-6.1
}

read_all() {
	for file in /with/made/*.flat /with/made/*.fp /with/made/*.dwarf; do
		digest "${file##*/}" pmuctl -i "$file" --symfs /with/made/root
	done
}

# The reader has other programs at the same paths.
mkdir /opt
cp "$HERE"/tree "$HERE"/tree-fp "$HERE"/libtree*.so /opt
# The caches travel for the kernel's names, and for nothing else.
if [ "$1" = make ]; then
	export HOME=/root PMUCTL_BUILDID_DIR=/root/cache
	make_all
	mkdir -p /out/debug /out/cache
	cp -R '/root/.debug/[kernel.kallsyms]' /out/debug
	cp /root/cache/*.symbols /out/cache
else
	cp -R /with/made/cache /root/cache
	chmod 700 /root/cache
	export PERF_BUILDID_DIR=/with/made/debug PMUCTL_BUILDID_DIR=/root/cache
	read_all
fi
