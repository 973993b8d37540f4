# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# For on-debian. Each test goes on from where the one before has left the system.

# shellcheck source=tests/package/ccache.sh
. /given/ccache.sh
export INITRD=No DEBIAN_FRONTEND=noninteractive
[ -S /run/udev/control ] || /lib/systemd/systemd-udevd --daemon 2>/dev/null

# apt_local ARGUMENT...: there is no network.
apt_local() {
	expect_status 0 apt-get -y --no-install-recommends -o DPkg::Path="$PATH" "$@"
}

expect_built_for() {
	expect "$(dkms status -m pmuctl -k "$1" | sed 's/.*: //')" = installed
	expect "$(modinfo -k "$1" -F vermagic pmuctl | cut -d ' ' -f 1)" = "$1"
}

expect_it_measures() {
	udevadm settle
	expect "$(stat -c '%G %a' /dev/pmuctl)" = 'pmuctl 660'
	expect "$(cat /usr/lib/modules-load.d/* /etc/modules-load.d/* 2>/dev/null | grep -cx pmuctl)" = 1
	expect_status 0 pmuctl stat -x, -e cycles -- true
	expect "$(column 1 cycles err)" -gt 0
	expect_status 0 pmuctl record -o /tmp/samples -- sh -c 'seq 300000 >/dev/null'
	expect_status 0 pmuctl report -i /tmp/samples -s comm
	expect_text '% +[0-9]+ +seq$' out
	expect_status 0 setpriv --reuid nobody --regid pmuctl --clear-groups pmuctl stat -e task-clock true
	expect_error 125 'no permission' setpriv --reuid nobody --regid nogroup --clear-groups pmuctl info
}

expect_nothing_left() {
	expect ! -e /sys/module/pmuctl
	expect "$(getent group pmuctl)" = ''
	expect "$(dkms status)" = ''
	expect "$(find /etc /usr /var/lib /boot -xdev -name '*pmuctl*')" = ''
	expect "$(grep -ls pmuctl /lib/modules/*/modules.dep)" = ''
}

test_the_packages_build_load_count_and_sample() {
	apt_local install /given/*.deb
	expect_built_for "$(uname -r)"
	expect_it_measures
}

test_a_program_and_a_driver_build_against_them() {
	tar -x -f /given/*.tar.gz --strip-components=1 --wildcards '*/examples'
	# shellcheck disable=SC2046 # several options
	cc -o five_lines examples/five_lines.c $(pkg-config --cflags --libs libpmuctl)
	expect_status 0 ./five_lines
	expect_status 0 make -C examples/driver
	insmod examples/driver/pmuctl_example.ko
	expect_status 0 pmuctl stat -a -e example/microseconds/ -- true
	rmmod pmuctl_example
}

test_a_second_kernel_gets_the_module() {
	expect_status 0 dpkg -i /second/*.deb
	expect_built_for "$(basename /lib/modules/*cloud*)"
}

test_a_purge_leaves_nothing() {
	apt_local purge 'pmuctl*' 'libpmuctl*'
	expect_nothing_left
	apt_local purge 'linux-*cloud*'
}

test_missing_headers_are_named() {
	git clone -q file:///given/pmuctl.git /root/pmuctl
	mv "/lib/modules/$(uname -r)/build" /root/build
	expect_status 2 make -s -C /root/pmuctl -j"$(nproc)" CFLAGS=-O0 install
	mv /root/build "/lib/modules/$(uname -r)/build"
	expect_text "apt-get install linux-headers-$(uname -r | sed 's/+/./')" err
	expect_nothing_left
}

test_dkms_adds_a_plain_clone() {
	version=$(cat /root/pmuctl/VERSION)
	expect_status 0 dkms add /root/pmuctl
	expect "$(dkms status)" = "pmuctl/$version: added"
	expect_status 2 make -s -C /root/pmuctl CFLAGS=-O0 install
	expect_text 'DKMS has another pmuctl' err
	dkms remove "pmuctl/$version" --all
	rm -r "/usr/src/pmuctl-$version"
}

test_a_clone_installs_with_one_command() {
	expect_status 0 make -s -C /root/pmuctl CFLAGS=-O0 install
	expect_built_for "$(uname -r)"
	expect_it_measures
}

# From here on, this kernel loads no module of ours.
test_a_refused_signature_is_explained() {
	rmmod pmuctl
	echo 1 >/sys/module/module/parameters/sig_enforce
	expect_error 125 'pmuctl-load' pmuctl info
	expect_error 1 'Secure Boot.*mokutil --import /var/lib/dkms/mok.pub' pmuctl-load
}

test_uninstall_leaves_nothing() {
	expect_status 0 make -s -C /root/pmuctl uninstall
	expect_nothing_left
}
