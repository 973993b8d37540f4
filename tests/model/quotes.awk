# SPDX-License-Identifier: GPL-2.0-only
# Fails unless each function that a model quotes has the quoted lines, in their order.

function trim(text) {
	sub(/^[ \t]+/, "", text)
	return text
}

# Fills body with the lines of every definition of that name.
function read_function(path, name,    line, is_inside) {
	nr_lines = at = 0
	while ((getline line <path) > 0) {
		if (line ~ "^[a-z_].*[ *]" name "\\(" && line !~ /;$/)
			is_inside = 1
		else if (line == "}")
			is_inside = 0
		else if (is_inside)
			body[++nr_lines] = trim(line)
	}
	close(path)
}

/^\/\/ in / {
	place = $4 "() in " $3
	read_function(top "/" $3, $4)
}

/^\/\/\t/ {
	quote = trim(substr($0, 3))
	while (++at <= nr_lines && body[at] != quote)
		continue
	if (at == nr_lines + 1) {
		print FILENAME ":" FNR ": " place " lacks this here: " quote
		is_stale = 1
	}
}

END {
	if (is_stale)
		print "Restore the code, or change the model with it."
	exit is_stale
}
