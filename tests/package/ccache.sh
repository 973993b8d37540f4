# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The compiler's settings in Debian's root, on the host and in the guest alike.

export PATH=/usr/lib/ccache:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin LC_ALL=C
export CCACHE_DIR=/given/ccache CCACHE_MAXSIZE=300M CCACHE_NOCOMPRESS=1 CCACHE_NOSTATS=1
# To read each header for each file would be most of the guest's time.
export CCACHE_SLOPPINESS=file_stat_matches,file_stat_matches_ctime,include_file_ctime,include_file_mtime
