# Completes from the program's own help, so that the two never differ. Anything else is a file name.
_rhodes() {
    local word=${COMP_WORDS[COMP_CWORD]} commands command= choices
    commands=$("$1" --help | sed -n '/^Commands:/,$s/^  \([a-z]*\) .*/\1/p')
    if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        command=${COMP_WORDS[1]}
    fi
    if [[ $word == -* ]]; then
        choices=$("$1" $command --help | sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p')
    elif [[ $3 == --scenario ]]; then
        choices=$("$1" scenarios | cut -d' ' -f1)
    elif [[ $3 != -* ]]; then
        choices=$("$1" sites | cut -d' ' -f1)
        ((COMP_CWORD > 1)) || choices+=" $commands"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o plusdirs -f -F _rhodes rhodes
