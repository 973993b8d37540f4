# SPDX-License-Identifier: GPL-2.0-only
# Makes a table of the errno that the ABI's header gives for each reason, in its comment.

BEGIN {
	print "#include <errno.h>\n#include <pmuctl.h>\n\nconst int documented_errnos[] = {"
}

$1 == "/*" && $2 ~ /^E[A-Z0-9]+:?$/ {
	errno = $2
	sub(":", "", errno)
}

$1 ~ /^PMUCTL_REASON_/ && errno {
	print "\t[" $1 "] = " errno ","
	errno = ""
}

END {
	print "};\nconst unsigned int nr_reasons = sizeof(documented_errnos) / sizeof(int);"
}
