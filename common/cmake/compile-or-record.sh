#!/usr/bin/env bash
# Compiles a file that a student can break, so that a mistake stops only what needs that file.
#
# Usage: compile-or-record.sh FOLDER COMPILER ARGUMENT... -o OBJECT -c SOURCE
# If the compiler refuses, its words go to FOLDER/NAME.c.fault, for the grader to report, and the
# build goes on with an empty object.
set -euo pipefail
command=("${@:2}")
fault=$1/${command[-1]##*/}.fault

if words=$(LC_ALL=C "${command[@]}" -fdiagnostics-color=never 2>&1); then
    rm -f "$fault"
    [[ -z $words ]] || printf '%s\n' "$words" >&2
    exit
fi
printf '%s\n' "$words" | tee "$fault" >&2

for ((i = 0; i + 1 < ${#command[@]}; i++)); do
    case ${command[i]} in
    -o) object=${command[i + 1]} ;;
    -c) command[i + 1]=$(dirname "${BASH_SOURCE[0]}")/nothing.c ;;
    esac
done
"${command[@]}"
# Older than any source, so that every build tries it again.
touch -d @1 "$object"
