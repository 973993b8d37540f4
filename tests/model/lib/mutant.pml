// SPDX-License-Identifier: GPL-2.0-only
/*
 * The runner numbers the barriers' names from 1, and picks the mutant when the
 * checker starts, so that one build serves them all.
 */
#define ALL_BARRIERS	255

/* Behind macros, as spin takes any call for a side effect. */
c_decl {
\#define REMOVED	atoi(getenv("removed"))
\#define WEAKENED	atoi(getenv("weakened"))
}

byte removed = c_expr { REMOVED };
byte weakened = c_expr { WEAKENED };

#define KEPT(name)	(removed != name && removed != ALL_BARRIERS)
