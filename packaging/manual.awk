# SPDX-License-Identifier: GPL-2.0-only
# Turns a command's --help into its manual page, so that the two cannot differ.
# Variables: name, section, summary, version, docdir, and doc, its page there.

function roff(text) {
	gsub(/\\/, "\\e", text)
	gsub(/-/, "\\-", text)
	gsub(/'/, "\\(aq", text)
	return "\\&" text
}

function begin_section(title) {
	if (title != current)
		print ".SH " title
	current = title
}

BEGIN {
	print ".TH " toupper(name) " " section " \"\" \"pmuctl " version "\""
	print ".nh\n.ad l"
	begin_section("NAME")
	print name " \\- " summary
}

/^(usage|   or): / {
	begin_section("SYNOPSIS")
	print roff(substr($0, 8)) "\n.br"
	next
}

# An option or a command, and perhaps the start of what it does.
/^  (    )?[^ ]/ {
	begin_section(/^ *-/ ? "OPTIONS" : "COMMANDS")
	sub(/^ +/, "")
	gap = match($0, /  +/)
	print ".TP\n\\fB" roff(gap ? substr($0, 1, gap - 1) : $0) "\\fR"
	if (gap)
		print roff(substr($0, gap + RLENGTH))
	is_in_item = 1
	next
}

/^$/ {
	is_new_paragraph = 1
	next
}

{
	if (current == "SYNOPSIS")
		begin_section("DESCRIPTION")
	else if (!/^ / && (is_in_item || is_new_paragraph))
		print ".PP"
	is_in_item = is_in_item && /^ /
	is_new_paragraph = 0
	sub(/^ +/, "")
	print roff($0)
}

END {
	begin_section("SEE ALSO")
	print roff(docdir "/" doc) " has the whole of it."
	if (name != "pmuctl")
		print ".PP\n.BR pmuctl (1)"
}
