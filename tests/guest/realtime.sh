# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Beside a real-time task that never gives its CPU to a worker.
# guest: --machine intel

FAIR_SHARE=/sys/kernel/debug/sched/fair_server/cpu1/runtime
REALTIME_SHARE=/proc/sys/kernel/sched_rt_runtime_us

test_a_claim_does_not_wait_for_its_cpu() {
	# Older kernels keep no share for the others but that.
	[ -e $FAIR_SHARE ] || FAIR_SHARE=/dev/null
	fair=$(cat $FAIR_SHARE) realtime=$(cat $REALTIME_SHARE)
	echo -1 >$REALTIME_SHARE
	echo 0 >$FAIR_SHARE
	read -r this_shell _ </proc/self/stat
	taskset -p 1 "$this_shell" >/dev/null

	taskset 2 chrt -f 1 sh -c ': >spins; while :; do :; done' &
	spinner=$!
	await test -e spins
	# A wait for that CPU cannot be interrupted, and ends only with the task.
	{ sleep 20 && : >gave_up && kill $spinner; } &
	pmuctl stat -x, -o count.csv -e instructions:u -- loop 1000 || true
	kill $spinner $! || true

	echo "$fair" >$FAIR_SHARE
	echo "$realtime" >$REALTIME_SHARE
	test ! -e gave_up || fail 'the claim waited for the task to end'
	expect_near "$(column 1 instructions:u count.csv)" 64000 100
}
