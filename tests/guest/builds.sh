# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# shellcheck disable=SC2016 # most commands here are for an inner shell
# shellcheck disable=SC2119 # expect_report needs no options
# A recording keeps its names, whatever becomes of the code.
# guest: --icount

# shellcheck source=tests/guest/recordings.sh
. "$HERE/recordings.sh"

test_a_program_that_was_deleted_before_the_attach() {
	place old program
	./program spin 999999 &
	await grep -q program /proc/$!/maps
	rm program
	place new program
	record -p $! -- sleep 0.05
	kill $!
	wait $! || true
	expect_report
	expect_share spin_old 100
}

# /proc/PID/maps spells a newline in its own way, so the path there leads nowhere.
test_a_running_program_with_an_odd_name() {
	program=$(printf './a\nb\033[1m\377')
	place old "$program"
	"$program" spin 999999 &
	await grep -q '1m' /proc/$!/maps
	record -p $! -- sleep 0.05
	kill $!
	rm "$program"
	expect_report
	expect_share spin_old 100
	expect_text ' a\\x0ab\\x1b\[1m\\xff ' out
	expect "$(tr -d '\n -~' <out)" = ''
}

test_a_plugin_an_exec_and_renamed_threads() {
	record -- sh -c 'guise_old plugin 10 "$(command -v guise_plugin)"; exec guise_new renamed 5'
	expect_report
	expect_share spin_plugin 50
	expect_text '2[345]\.[0-9]+% .* before +guise_new +\[\.\] spin_new' out
	expect_text '2[345]\.[0-9]+% .* after +guise_new +\[\.\] spin_new' out
	expect_perf_share spin_plugin 50
}

test_a_rebuild_after_the_recording() {
	for build in old bare; do
		place $build program
		record -- ./program spin 5
		expect_perf_share spin_$build 100
		place new program
		expect_report
		expect_share spin_$build 100
	done
}

test_without_the_cache_a_rebuild_gives_no_wrong_name() {
	place old program
	record -N -- ./program spin 5
	test ! -e cache
	place new program
	expect_status 0 pmuctl report
	expect_text program err
	expect "$(grep -c spin_ out)" -eq 0
}

# The file keeps its inode, and is older than the recording's end.
test_without_the_cache_or_an_id_a_rebuild_gives_no_wrong_name() {
	place bare program
	record -N -- sh -c './program spin 5; cat "$(command -v guise_plain)" >program
		./program spin 15'
	expect_error 0 'no names for .*/program: it has changed' pmuctl report
	expect_share spin_plain 75
}

test_rebuilds_during_the_recording() {
	place old program
	record -- sh -c './program spin 5; cp "$(command -v guise_new)" program; ./program spin 10
		rm program; cp "$(command -v guise_bare)" program; ./program spin 15; rm program'
	expect_report
	expect_share spin_old 17
	expect_share spin_new 33
	expect_share spin_bare 50
	expect "$(perf buildid-list | grep -c /program)" -eq 0
}

test_an_old_program_of_the_root_file_system_is_held() {
	place old /program
	touch -t 200101010000 /program
	record -- sh -c '/program spin 5; rm /program'
	expect_report
	expect_share spin_old 100
}

test_a_program_replaced_behind_our_back_gives_no_wrong_name() {
	place old program
	record -- sh -c 'kill -s STOP $PPID; ./program spin 5
		cp "$(command -v guise_new)" program; kill -s CONT $PPID'
	expect_status 0 pmuctl report
	expect_text program err
	expect "$(grep -c spin_ out)" -eq 0
}

test_the_command_can_unmount_what_it_ran() {
	mkdir disk
	record -- sh -c 'mount -t tmpfs tmpfs disk; cp "$(command -v guise_old)" disk/program
		disk/program spin 10; umount disk'
	expect_report
	expect_text 'program +\[\.\] spin_old' out
}

# contained COMMAND: for a shell, in mount and pid namespaces with a /tmp of their own.
contained() {
	record -- unshare --mount --pid --fork sh -c "cd /; mount -t tmpfs tmpfs /tmp; $1"
}

test_a_container_that_exits() {
	place new /tmp/program
	contained 'cp "$(command -v guise_old)" /tmp/program; exec /tmp/program spin 20'
	rm /tmp/program
	expect_report
	expect_share spin_old 100
}

# As in Docker. There a mapping and stat() may disagree about a file's device.
test_a_container_on_an_overlay() {
	mkdir image layer merged
	place old image/program
	mount -t tmpfs tmpfs layer
	mkdir layer/upper layer/work
	record -- unshare --mount sh -c 'mount -t overlay overlay merged \
			-o lowerdir=image,upperdir=layer/upper,workdir=layer/work &&
		cp "$(command -v guise_new)" merged/added &&
		merged/program spin 10 && exec merged/added spin 30'
	await umount layer
	rm image/program
	expect_report
	expect_share spin_old 25
	expect_share spin_new 75
}

test_a_recorder_that_runs_out_of_descriptors() {
	place old program
	record -- sh -c 'prlimit --pid $PPID --nofile=3:; ./program spin 20
		prlimit --pid $PPID --nofile=1024:'
	expect_report
	expect_share spin_old 100
}

test_a_container_is_searched_after_its_exit() {
	use_own_cache
	pmuctl record -e cycles:u -c 200000 -- unshare --mount sh -c 'mkdir inside
		mount -t tmpfs tmpfs inside; cp "$(command -v guise_old)" inside/program
		sleep 0.1; kill -s STOP $PPID; exec inside/program spin 20' &
	await grep -q 'State:.T' /proc/$!/status
	await grep -q 'State:.Z' "/proc/$(xargs </proc/$!/task/$!/children)/status"
	kill -s CONT $!
	wait $!
	expect_report
	expect_share spin_old 100
}

test_a_jit_in_a_container() {
	contained 'exec guise_old jit 20'
	expect_report
	expect_share made_of_spin_old 100
}

test_a_jit_keeps_its_names_without_its_map() {
	record -- guise_old jit 10
	expect_perf_share made_of_spin_old 100
	map=$(perf buildid-list | grep -o '/tmp/perf-[0-9]*.map')
	rm "$map"
	expect_report
	expect_share made_of_spin_old 100
}

test_the_vdso_has_names_in_both_tools() {
	record -- guise_old vdso 50
	expect_report
	expect_text '\[vdso\] +\[\.\] .*clock_getres' out
	expect_status 0 perf report --stdio
	expect_text '\[vdso\] +\[\.\] .*clock_getres' out
}

BUSY='echo 20000000 >/sys/module/pmu_busy/parameters/turns; rmmod pmu_busy'

test_a_module_that_comes_and_goes() {
	use_own_cache
	pmuctl record -e cycles:k -- sh -c "insmod $HERE/pmu_busy.ko; sleep 2; $BUSY"
	expect_report
	expect_text '\[pmu_busy\] +\[k\] busy_spin' out
	perf buildid-list >list
	expect_text '^[0-9a-f]{40} \[pmu_busy\]' list
	expect_text "^$(perf buildid-list -k) \\[kernel.kallsyms\\]" list
}

test_a_module_that_goes() {
	use_own_cache
	insmod "$HERE/pmu_busy.ko"
	pmuctl record -e cycles:k -- sh -c "$BUSY"
	expect_report
	expect_text '\[pmu_busy\] +\[k\] busy_spin' out
}

test_lost_sideband_is_told_apart() {
	expect_status 0 pmuctl record -m 1 -e cycles:u -c 1000000000 -- \
		sh -c 'kill -s STOP $PPID; for i in $(seq 20); do loop 1; done; kill -s CONT $PPID'
	lost=$(sed -n 's/.*lost \([0-9]*\) records of names.*/\1/p' err)
	expect "$lost" -gt 40
	expect "$(number_before lost)" -eq 0
	expect_status 0 pmuctl report
	expect_text " $lost records of names" err
}

test_events_have_the_names_of_their_cgroups() {
	mkdir -p /sys/fs/cgroup/web
	record -G web -- true
	rmdir /sys/fs/cgroup/web
	expect "$(perf evlist)" = cycles:u@web
}
