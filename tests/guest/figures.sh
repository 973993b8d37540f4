# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Reads the metrics in stat's JSON, from the file "counts".

# expect_metrics TOLERANCE NAME=VALUE...
expect_metrics() {
	tolerance=$1 seen=
	shift
	for wanted; do
		name=${wanted%=*}
		value=$(sed -En "s|.*-value\" : \"([^\"]*)\", \"metric-unit\" : \"([^\"]* )?$name\".*|\1|p" counts)
		(expect_near "$value" "${wanted#*=}" "$tolerance") || fail "for $name in: $(cat counts)"
		seen="$seen $name=$value"
	done
	figure "metrics:$seen"
}
