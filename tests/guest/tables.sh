# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Reports of perf and of pmuctl, in a form in which they can be compared.

# On arm64, no tool unwinds through glibc 2.36's lazy binding, and each gives up in its own way.
export LD_BIND_NOW=1

# table TOOL OPTION...: each row's numbers, object and symbol.
table() {
	tool=$1
	shift
	"$tool" report --stdio -n -s dso,sym -g none "$@" >table.out
	awk '!/^#/ && NF { $1 = $1; print }' table.out
}

# Of rows that begin with a share and a number of samples.
ten_hottest() {
	sort -k2,2rn -k3 | head
}

# The rows of the functions in programs/tree. Not main's: on arm64, perf misses it as the caller of
# some functions of the C library.
of_tree() {
	grep -E ' (lib)?tree[-a-z0-9.]* \[\.\] [a-z_]+$' | grep -v ' main$' | sort
}
