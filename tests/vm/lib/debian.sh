# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Debian packages of any architecture, fetched through a private apt state
# and unpacked without touching the host.

SUITE=bookworm
# Its backports have the newest kernel.
# shellcheck disable=SC2034 # the other files read it
NEXT_SUITE=trixie

# mirror SUFFIX: the host's own mirror for our suite, or for its "-security".
mirror() {
	local uri

	# shellcheck disable=SC2016 # apt expands the fields
	uri=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(COMPONENT) $(REPO_URI)' |
		awk -v release="^($SUITE|(old)*stable)$1\$" \
			'$1 ~ release && $2 == "main" && !found++ { print $3 }')
	[[ $uri ]] || die "apt's sources lack Debian's $SUITE$1; add it"
	echo "$uri"
}

# apt_open ARCH [deb-src]: point apt at fresh lists for ARCH, or of sources.
# Versions leave the archive weekly, so old lists are useless. Call it in a
# subshell. FROM names another suite than ours.
apt_open() {
	local type=${2-deb} suite=${FROM:-$SUITE} main security

	main=$(mirror '')
	security=$(mirror -security)
	APT_STATE=$(mktemp -d "$CACHE/apt.XXXXXX")
	trap 'rm -rf "$APT_STATE"' EXIT
	mkdir -p "$APT_STATE"/{lists/partial,archives/partial,none}
	: >"$APT_STATE/status"
	cat >"$APT_STATE/sources.list" <<-EOF
		$type $main $suite main
		$type $main $suite-backports main
		$type $security $suite-security main
	EOF
	cat >"$APT_STATE/apt.conf" <<-EOF
		APT::Architecture "$1";
		#clear APT::Architectures;
		APT::Architectures { "$1"; };
		APT::Install-Recommends "false";
		APT::Sandbox::User "$(id -un)";
		Acquire::Languages "none";
		Acquire::Retries "3";
		Debug::NoLocking "true";
		Dir::Cache "$APT_STATE";
		Dir::Etc::preferencesparts "$APT_STATE/none";
		Dir::Etc::sourcelist "$APT_STATE/sources.list";
		Dir::Etc::sourceparts "$APT_STATE/none";
		Dir::State "$APT_STATE";
		Dir::State::status "$APT_STATE/status";
		#clear APT::Update::Post-Invoke;
		#clear APT::Update::Post-Invoke-Success;
	EOF
	private_apt update
}

private_apt() {
	apt-get -c "$APT_STATE/apt.conf" -q -y "$@"
}

private_cache() {
	apt-cache -c "$APT_STATE/apt.conf" "$@"
}

# dependency PACKAGE PATTERN: the first dependency whose name matches.
dependency() {
	private_cache depends "$1" |
		awk -v pattern="$2" \
			'/Depends:/ && $2 ~ pattern && !found++ { print $2 }'
}

unpack_downloads() {
	local deb

	for deb in "$APT_STATE"/archives/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" |
			tar -x -C "$1" --keep-directory-symlink
		rm "$deb"
	done
}

# unpack DIR PACKAGE...: just these packages.
unpack() {
	(cd "$APT_STATE/archives" && private_apt download "${@:2}")
	unpack_downloads "$1"
}

# unpack_closure DIR PACKAGE...: these packages and all that they depend on.
unpack_closure() {
	private_apt install --download-only "${@:2}"
	unpack_downloads "$1"
}
