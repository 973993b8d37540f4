# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# shellcheck disable=SC2016 # some commands here are for an inner shell
# shellcheck disable=SC2119 # reports here need no options
# Names that only a kernel of our own, or root, can test. The rest are host tests.
# guest: --icount
# guest: --icount --machine intel

# shellcheck source=tests/guest/recordings.sh
. "$HERE/recordings.sh"

# functions TOOL: each sampled address of the kernel proper, and its name.
functions() {
	"$1" script -F ip,sym,dso | awk -v end="$text_end" '$1 "" < end "" { print $1, $2, $3 }' |
		grep -F '[kernel.kallsyms]'
}

uncached() {
	PMUCTL_BUILDID_SIZE=0 "$@"
}

# expect_no_name FUNCTION PATTERN: report gives one notice instead.
expect_no_name() {
	expect_error 0 "$2" pmuctl report
	expect "$(grep -c -- "$1" out)" -eq 0
}

# A sample may fall in a module too, which then gets its own notice.
expect_hidden_kernel() {
	expect_status 0 pmuctl report
	expect "$(grep -c 'no names for the kernel' err)" -eq 1
	expect "$(grep -v 'no names for .* hides its addresses' err)" = ''
	expect "$(grep -c _fault out)" -eq 0
}

test_the_kernel_is_named_as_by_perf() {
	use_own_cache
	pmuctl record -e cycles:k -c 20011 -- work faults 4000
	text_end=$(awk '$3 == "_etext" { print $1; exit }' /proc/kallsyms)
	functions perf >expected
	expect "$(cut -d' ' -f2 expected | sort -u | wc -l)" -gt 50
	functions pmuctl | diff expected -
	uncached functions pmuctl | diff expected -
	expect "$(cat cache/*.symbols | grep -cE '^ffff[0-9a-f]{12} ')" -eq 0

	restriction=$(sysctl -n kernel.kptr_restrict)
	sysctl -qw kernel.kptr_restrict=2
	status=0
	(
		functions pmuctl | diff expected - && uncached expect_hidden_kernel
	) || status=$?
	sysctl -qw kernel.kptr_restrict="$restriction"
	return $status
}

module_base() {
	awk '$1 == "pmu_busy" { print $6 }' /proc/modules
}

# alter_module COPY STRING DISTANCE TEXT: writes the text at that distance after each such string.
alter_module() {
	cp "$HERE/pmu_busy.ko" "$1"
	strings -n 3 -t d "$1" | awk -v string="$2" '$2 == string { print $1 }' >offsets
	while read -r offset; do
		printf %s "$4" | dd of="$1" bs=1 seek=$((offset + $3)) conv=notrunc
	done <offsets
}

test_a_module_is_named_only_by_its_own_build() {
	use_own_cache
	insmod "$HERE/pmu_busy.ko"
	base=$(module_base)
	pmuctl record -N -e cycles:k -- sh -c 'echo 20000000 >/sys/module/pmu_busy/parameters/turns'
	rmmod pmu_busy
	expect_status 0 pmuctl report
	expect_text 'pmu_busy.*it is not loaded' err

	alter_module twin.ko pmu_busy 4 twin
	insmod twin.ko
	insmod "$HERE/pmu_busy.ko"
	elsewhere=$(module_base)
	pmuctl report >out
	rmmod pmu_busy pmu_twin
	expect "$elsewhere" != "$base"
	expect_text '\[pmu_busy\] +\[k\] busy_spin' out

	# The id follows the name of its note's owner.
	alter_module other.ko GNU 4 else
	insmod other.ko
	pmuctl report >out 2>err
	rmmod pmu_busy
	expect_text 'pmu_busy.*another build of it is loaded' err
	expect "$(grep -c busy_spin out)" -eq 0
}

# With no cache, only the living process leads to its program and its map.
test_a_living_container() {
	use_own_cache
	unshare --mount --pid --fork --kill-child sh -c 'cd /; mount -t tmpfs tmpfs /tmp
		cp "$(command -v guise_old)" /tmp/program
		/tmp/program spin 999999 & exec /tmp/program jit 999999' &
	await sh -c "test -s /proc/\$(xargs </proc/$!/task/$!/children)/root/tmp/perf-1.map"
	await sh -c 'test "$(pidof program | wc -w)" = 2'
	pmuctl record -N -e cycles:u -c 200000 -p "$(pidof program | tr ' ' ,)" -- sleep 0.1
	expect_report
	expect_text 'program +\[\.\] spin_old' out
	expect_text '\[\.\] made_of_spin_old' out
}

test_a_strangers_jit_map_is_not_read() {
	pmuctl record -N -e cycles:u -c 200000 -- sh -c 'echo $$ >pid; exec guise_old jit 5'
	expect_report
	expect_share made_of_spin_old 100
	chown nobody "/tmp/perf-$(cat pid).map"
	expect_no_name made_of "must be yours or root's"
}

test_root_keeps_out_of_a_users_home() {
	mkdir home
	chown nobody home
	rm -rf /root/.cache/pmuctl
	HOME=$PWD/home XDG_CACHE_HOME=$PWD/home/cache pmuctl record -e cycles:u -- guise_old spin 5
	expect "$(stat -c %a /root/.cache/pmuctl/build-ids)" = 700
	for directory in home home/cache; do
		PMUCTL_BUILDID_DIR=$directory expect_status 0 pmuctl record -e cycles:u -- guise_old spin 5
		expect_text 'another user owns it' err
	done
	expect "$(ls -A home)" = ''
}

test_a_full_disk_for_the_cache() {
	use_own_cache
	mkdir cache
	mount -t tmpfs -o size=4k,mode=700 tmpfs cache
	pmuctl record -e cycles:u -c 200000 -- guise_old spin 5 2>err
	left=$(ls -A cache)
	umount cache
	expect "$left" = ''
	expect "$(grep -c 'cannot keep .*No space left' err)" -eq 1
	expect_report
	expect_share spin_old 100
}
