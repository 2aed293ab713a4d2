# What a crashed bot becomes: see crash_lines.c. It prints the lines of the bot's own files, innermost first.
# Its arguments are the program, how that was ending, and the addresses.

exec 3>&2 2>/dev/null  # Any complaint of ours would pass for the bot's last words.
ending=$2
case $ending in
    101) trap 'exit 101' EXIT ;;
    *) trap 'kill -s "$ending" $$' EXIT ;;
esac
case $ending in
    101) heading="It panicked" ;;
    SEGV | BUS) heading="It used memory that is not its own (a bad pointer or index, or too deep a recursion)" ;;
    FPE) heading="It divided by zero, or the quotient overflowed" ;;
    ABRT) heading="It aborted" ;;
    *) heading="It reached code whose behaviour is undefined" ;;
esac

reader=$(command -v addr2line || command -v llvm-addr2line) || exit
"$reader" --exe="$1" --functions --demangle --inlines $3 | {
    shown=0 last=
    # Few and short, since the words that name a sandbox's limit are looked for near the end.
    while [ $shown -lt 8 ] && read -r function && read -r place; do
        place=${place% (discriminator*}
        case $place in "$last" | *:0 | *:\?) continue ;; /bot/*) last=$place ;; *) continue ;; esac
        place=${place#/bot/}
        while [ "$place" != "${place#./}" ]; do place=${place#./}; done
        [ $shown -gt 0 ] || printf '\n[seabattle] %s:\n' "$heading"
        function=${function#"(anonymous namespace)::"}
        case $function in *"{lambda"* | "operator()"*) function="a lambda" ;; esac
        printf '    at %.80s (%s)\n' "${function%%(*}" "$place"
        shown=$((shown + 1))
    done
} >&3
