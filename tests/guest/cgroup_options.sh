# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# How cgroups are named and shown.
# guest: --cpus 2

# shellcheck source=tests/guest/cgroupfs.sh
. "$HERE/cgroupfs.sh"

# chosen TOOL NAMES: the cgroups that --for-each-cgroup finds.
chosen() {
	"$1" stat -a -x, -o chosen.csv -e cs --for-each-cgroup "$2" -- true
	column 4 cs chosen.csv | xargs
}

test_the_columns_and_patterns_are_those_of_perf() {
	make_cgroups a a/below ab b
	# perf's own controller appears only once some other has been switched.
	echo +pids >"$CGROUPFS/cgroup.subtree_control"
	echo -pids >"$CGROUPFS/cgroup.subtree_control"
	for tool in perf pmuctl; do
		$tool stat -a -x, -o $tool.csv -e cs,faults,migrations -G "$G/a,,/$G/b/" -e cs -- true
		awk -F, 'NF > 1 { print NF, $2, $3, $4, $6 }' $tool.csv >$tool.seen
		for names in "$G/b,$G/a,$G/b" "^$G/a" "$G/.*b\$" "^$G/[b],$G/a/" "$G/\\(a\\|b\\)\$"; do
			chosen $tool "$names" | xargs -n 1 | sort | xargs
		done >>$tool.seen
	done
	diff perf.seen pmuctl.seen
	expect "$(grep -c 'not supported' perf.csv)" -eq 0
	expect_status 0 pmuctl stat -G "$G/a" -- ./inside a true
	expect_text "stats for 'system wide'" err
	expect_text "^ +[0-9,]+ +page-faults +$G/a +# " err
}

test_a_cgroup_has_many_names() {
	make_cgroups a
	names="$G/a,/$G/a,$G/a/,$CGROUPFS/$G/a"
	# shellcheck disable=SC2016 # for the inner shell
	pmuctl stat -x, -o counts -e "$(repeat 4 faults)" -G "$names" -- \
		sh -c './inside a work faults 1000; ls -l /proc/$PPID/fd >descriptors'
	expect "$(column 4 faults counts | paste -sd,)" = "$names"
	expect_near "$(column 1 faults counts | uniq | xargs)" 1100 100
	expect "$(grep -c "$CGROUPFS" descriptors)" -eq 1

	for names in "$names" "^/$G/a" "$CGROUPFS/$G/.*"; do
		expect "$(chosen pmuctl "$names")" = "$G/a"
	done
	expect "$(chosen pmuctl ",/,^$G/")" = "/ $G/a"
}

test_odd_bytes_in_a_name_stay_text() {
	make_cgroups "$(printf 'a,"b\033[2J\377')"
	expect_status 0 pmuctl stat -x, -e cs --for-each-cgroup "^$G/" -- true
	expect_text ",cs,\"$G/"'a,\\x22b\\x1b\[2J\\xff",0,' err
}

test_cgroups_are_found_wherever_they_are_mounted() {
	make_cgroups a
	mkdir 'v 1' 'v 2'
	cat >remount <<-EOF
		umount $CGROUPFS
		mount -t cgroup -o none,name=old none 'v 1'
		[ "\$1" = v1 ] || mount -t cgroup2 none 'v 2'
		shift
		exec "\$@"
	EOF
	expect_status 0 unshare -m sh remount both pmuctl stat -e cs --for-each-cgroup "^$G/" true
	expect_text "cs +$G/a" err
	expect_error 125 'is of cgroup v1' unshare -m sh remount both pmuctl stat -G "$PWD/v 1" true
	expect_error 125 'only cgroup v1' unshare -m sh remount v1 pmuctl stat -G "$G" true
}

test_bad_cgroups_are_named() {
	make_cgroups a b
	for name in "$G/c" .. /tmp cgroup.procs; do
		expect_error 125 "no cgroup '$name'" pmuctl record -e cycles -G "$name" -- touch ran
	done
	expect_error 125 "no cgroup 'c'" pmuctl stat --for-each-cgroup "$G/a,c" -- touch ran
	expect_error 125 "no cgroup .* matches '.$G/c'" pmuctl stat --for-each-cgroup "^$G/c" true
	expect_error 125 'bad pattern' pmuctl stat --for-each-cgroup 'a[' true
	expect_error 125 'not in one cgroup' pmuctl stat -e '{cs,faults}' -G "$G/a,$G/b" true
	test ! -e ran
	open_the_device
	expect_error 125 'no permission to measure cgroups' as_nobody pmuctl stat -G "$G/a" true
}
