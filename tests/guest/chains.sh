# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Known call trees, from record to report. Their shares are worked out in programs/tree.
# guest: --icount
# guest: --icount --machine intel
# long: --icount --machine amd

# shellcheck source=tests/guest/paths.sh
. "$HERE/paths.sh"

# Only a link register, or an APCS frame, gives a walk by frame pointer the caller of a leaf.
walked_leaf() {
	case $MACHINE in
	arm64*) echo 'parent;leaf' ;;
	*) echo leaf ;;
	esac
}

test_the_tree_by_frame_pointer() {
	sample fp tree-fp tree
	expect_tree "$(walked_leaf)"
	figure "by frame pointer: ${shares#/}"
	expect_cut 0
}

test_the_tree_by_dwarf() {
	sample dwarf tree tree
	expect_tree 'parent;leaf'
	figure "by DWARF: ${shares#/}"
	expect_cut 0
	expect "$(cat err)" = ''
}

test_the_tree_by_clock() {
	EVENT=cpu-clock:u
	sample fp tree-fp tree
	expect_tree "$(walked_leaf)"
	sample dwarf tree tree
	expect_tree 'parent;leaf'
}

test_the_tree_of_a_32_bit_task() {
	PERIOD=161803
	sample fp tree32-fp tree
	expect_tree "$(walked_leaf)"
	expect_cut 0
	sample dwarf tree32 tree
	expect_tree 'parent;leaf'
	expect_cut 0
}

test_the_tree_however_it_was_linked() {
	for program in tree-fixed tree-static tree-debug-frame tree-guarded; do
		sample dwarf $program tree
		expect_tree 'parent;leaf'
		expect_cut 0
	done
}

# branches VIEW FUNCTION: the shares and names in that function's tree, from the top down.
branches() {
	pmuctl report -s sym -S "$2" -g "$1" | sed -n 's/.*--\([0-9.]*\)%--\([a-z_]*\).*/\1 \2/p' |
		awk '{ printf "%s%s:%.0f", (NR > 1 ? " " : ""), $2, $1 }'
}

test_children_and_branches() {
	PERIOD=20011
	sample dwarf tree tree
	pmuctl report -g none >table
	for pair in grow_tree:100 left:30 right:20 shared:28 recurse:14 parent:16; do
		expect_near "$(share "${pair%:*}" table)" "${pair#*:}" 1
	done
	expect "$(branches caller right)" = 'inlined:12 shared:8'
	expect "$(branches callee shared)" = 'left:20 right:8'
}

expect_depths() {
	list_paths
	expect_path 'grow_deep;shallow' 70
	expect_path 'grow_deep(;descend){200}' 30
	expect_cut 0
}

test_a_deep_chain_is_cut_until_the_advice_is_taken() {
	sample fp tree-fp deep
	expect_cut 30 'limit on depth.*--call-graph fp,512'
	list_paths
	expect_path 'descend(;descend){126}' 30
	sample fp,512 tree-fp deep
	expect_depths
}

test_a_short_copy_is_cut_until_the_advice_is_taken() {
	sample dwarf,1024 tree deep
	expect_cut 30 'copy of the stack ended.*--call-graph dwarf,32768'
	sample dwarf,32768 tree deep
	expect_depths
}

test_code_without_frame_pointers_cuts_chains() {
	sample fp tree-fp bare
	expect_cut 30 'without frame pointers.*--call-graph dwarf'
	PERIOD=161803
	sample fp tree32 tree
	expect_cut 100 'without frame pointers.*--call-graph dwarf'
}

test_no_caller_is_guessed_without_unwind_data() {
	sample dwarf tree bare
	expect_cut 30 'without unwind data'
	list_paths
	expect_path bare 30
	expect_path 'grow_bare;shallow' 70
}

# both FUNCTION SHAPE: runs the function on that shape's paths, by each method.
both() {
	for method in fp:tree-fp dwarf:tree; do
		sample "${method%:*}" "${method#*:}" "$2"
		list_paths
		"$1"
	done
}

check_thread() {
	expect_path '(libc[^;]*;)+thread_main' 100
}

test_a_thread() {
	both check_thread thread
	expect_cut 0
}

test_a_signal_handler_leads_back_to_what_it_interrupted() {
	sample dwarf tree signal
	list_paths
	expect_path 'grow_signal;(raise|gsignal);[^;]*;[^;]*;handler' 100
	expect_cut 0
	# Only there does the C library have frame pointers.
	case $MACHINE in arm64*)
		sample fp tree-fp signal
		list_paths
		expect_path 'grow_signal;(raise|gsignal);[^;]*;__kernel_rt_sigreturn;handler' 100
		;;
	esac
}

# Each instruction of the loop is sampled, so one wrong rule gives a path that cannot be.
test_prologues_epilogues_and_stubs() {
	PERIOD=2003
	# Or a sample may fall in the dynamic linker, at the first call.
	export LD_BIND_NOW=1
	sample dwarf tree calls
	list_paths
	expect_only 'grow_calls(;sized(;brief(;sized(;nothing)?|;library_nothing(@plt)?)?)?)?' \
		'sized|brief|nothing|library_nothing(@plt)?'
	for callee in 'sized;nothing' library_nothing library_nothing@plt; do
		expect_text " grow_calls;sized;brief;$callee\$" paths
	done
}

test_the_vdso() {
	PERIOD=2003
	sample dwarf tree vdso
	expect_cut 0
	pmuctl script -F ip,sym,dso | awk -v RS= '/\[vdso\]/ {
		all++
		whole += /clock_gettime[^\n]*libc[^\n]*\n[^\n]* grow_vdso [^\n]*\n[^\n]* main /
	} END { print all + 0, whole + 0 }' >counts
	read -r all whole <counts
	expect "$all" -gt 100
	expect "$whole" -eq "$all"
}

check_system_calls() {
	entry='(el0t_64_sync|entry_SYSCALL_64[a-z_]*)'
	expect_text ';__task_pid_nr_ns$' paths
	expect_only "(grow_system_calls;)?ask;$entry;.*" __task_pid_nr_ns
}

test_the_kernels_chain_continues_the_programs() {
	EVENT=cycles
	both check_system_calls system_calls
	expect_only "grow_system_calls;ask;$entry;.*" __task_pid_nr_ns
}
