# SPDX-License-Identifier: GPL-2.0-only

$(addprefix $(O)/test_,access disclosure limits privilege): access/users.c access/users.h
$(O)/test_access: machine.c machine.h
$(O)/test_disclosure $(O)/test_privilege: records.c records.h

all: $(O)/calls

$(O)/calls: access/calls.S | $(O)
	$(CC) $(CPPFLAGS) -nostdlib -static -o $@ $<
