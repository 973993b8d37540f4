# SPDX-License-Identifier: GPL-2.0-only
# A locale with a decimal comma, for LOCPATH. The guests' C library has none.

all: $(O)/comma/LC_NUMERIC

$(O)/comma/LC_NUMERIC: | $(O)
	localedef -i de_DE -f ISO-8859-1 $(abspath $(@D))
