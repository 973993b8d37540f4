# SPDX-License-Identifier: GPL-2.0-only
# The built-in metrics go into the utility as one string.

$(O)/libparts.a: $(O)/objects/pmuctl/metrics/builtin.o

$(O)/objects/pmuctl/metrics/builtin.o: pmuctl/metrics/builtin.metrics pmuctl/metrics/rules.mk flags.mk
	@mkdir -p $(@D)
	{ echo 'const char builtin_metrics[] ='; \
	  od -An -v -to1 $< | sed 's/ /\\/g; s/.*/"&"/'; echo ';'; } >$(@:.o=.c)
	$(CC) $(CFLAGS) -fPIC -c -o $@ $(@:.o=.c)
