# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The programs in examples/.
# guest: --icount
# guest: --icount --machine intel
# long: --icount --machine amd

# instructions_of COMMAND...: the least of a few, as an interrupted direct read begins again.
instructions_of() {
	for _ in 1 2 3; do
		"$@" | awk '/ instructions/ { print $1 }'
	done | least_of_three
}

expect_a_loop_to_count_as_it_should() {
	one=$(instructions_of "$@" 1000000) two=$(instructions_of "$@" 2000000)
	# A turn is a nop, a step and a branch, and maybe a comparison.
	[ $((two - one)) = 3000000 ] || expect $((two - one)) -eq 4000000
	expect_near "$one" $((two - one)) 200
}

test_raw_ioctls() {
	expect_a_loop_to_count_as_it_should raw_ioctls
	! grep -q libpmuctl.so "$HERE/raw_ioctls" || fail 'it uses the library'
}

test_five_lines() {
	expect_a_loop_to_count_as_it_should five_lines
	open_the_device
	expect_a_loop_to_count_as_it_should as_nobody five_lines
	expect_status 1 five_lines 1 cycels
	expect_text 'cycels.*; ' err
}

# Of a triangle in four bands, the last has seven times the area of the first.
test_openmp_regions() {
	OMP_NUM_THREADS=4 OMP_WAIT_POLICY=passive PMUCTL_EVENTS=instructions:u \
		PMUCTL_OUTPUT=out.csv openmp_regions 2000 >sum
	expect_near "$(cat sum)" 14364.9 0.1
	expect "$(grep -c '^triangle,thread,.*,exact,' out.csv)" -eq 4
	ratios=$(awk -F, '$1 == "triangle" { value[$2] = $9 } END {
		print value["most"] / value["least"], value["sum"] / value["least"] }' out.csv)
	expect_near "${ratios% *}" 7 0.1
	expect_near "${ratios#* }" 16 0.2
}

test_sampler() {
	sampler 300000 >out
	light=$(share light out) heavy=$(share heavy out)
	# Ten rounds of three or four cycles a turn, and a sample in 100,000.
	expect_near "$light" 105 20
	expect_near "$heavy" $((3 * light)) 30
	expect "$(share lost out)" -eq 0
}
