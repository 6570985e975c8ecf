#!/usr/bin/env bash
# Writes the compressed man page from the program's own help.
# usage: man-page.sh PROGRAM OUTPUT
set -euo pipefail
rhodes=$1

# Each option becomes a tagged paragraph; its help starts in column 31, or on the next line.
describe() {
    "$rhodes" "$@" --help | sed '/^Commands:/,$d; s/\\/\\e/g' | awk '
        NR == 1 { summary = $0 }
        /^Usage: / { print ".SS " substr($0, 8) "\n" summary "." }
        /^  (-h,|--version)/ { next }
        /^  [^ ]/ {
            cut = substr($0, 30, 1) == " " && length($0) > 30 && substr($0, 31, 1) != "(" ? 30 : length($0)
            name = substr($0, 3, cut - 2); sub(/ +$/, "", name); gsub(/-/, "\\-", name)
            print ".TP\n\\fB" name "\\fR"
            if (cut < length($0)) print "\\&" substr($0, cut + 1)
        }
        /^   / { sub(/^ +/, ""); gsub(/\[/, "\\:["); print "\\&" $0 }'
}

{
    printf '.TH RHODES 1 "" "%s"\n.ad l\n' "$("$rhodes" --version)"
    printf '.SH NAME\nrhodes \\- a 3D digital twin of AI supercomputer sites\n.SH COMMANDS\n'
    describe
    for command in $("$rhodes" --help | sed -n '/^Commands:/,$s/^  \([a-z]*\) .*/\1/p'); do
        describe "$command"
    done
    printf '.SH EXIT STATUS\n0 on success, 1 where a check finds violations, and 2 on any error.\n'
    printf '.SH SEE ALSO\nThe manual in /usr/share/doc/rhodes.\n'
} | gzip -9n >"$2"
