# SPDX-License-Identifier: GPL-2.0-only
# The numbers of a locale with a decimal comma, which the guests' C library lacks.

all: $(O)/comma.LC_NUMERIC

# Only executable files go to the guest.
$(O)/comma.LC_NUMERIC: | $(O)
	localedef -i de_DE -f ISO-8859-1 $(abspath $(O))/de_DE
	install -m 755 $(O)/de_DE/LC_NUMERIC $@
