#!/bin/sh
# Makes testlib programs speak the ICPC convention: INPUT ANSWER FEEDBACK [KEY VALUE]...
#
#   full_points N   what `quitp` gives for a perfect output
#   worth N         what the test is worth
#   credit KIND     `partial`; `whole`, where less than all is a rejection; or `none`, for a sample
#   --group NAME    is passed on to the checker, as is --testset
#
# shellcheck disable=SC2034 # The lines that are added below use these.
here=$(dirname "$0")
input=$1 answer=$2 feedback=$3
shift 3
full='' worth='' credit=whole group='' testset='' score=''
format=pass-fail minimise=0
while [ $# -ge 2 ]; do
    case $1 in
        full_points) full=$2; shift ;;
        worth) worth=$2; shift ;;
        credit) credit=$2; shift ;;
        --group) group=$2; shift ;;
        --testset) testset=$2; shift ;;
    esac
    shift
done

# Prints `accept`, `reject`, `fail`, `share X` or `points X` for the exit code $1.
# `_pc(n)` exits with n, so the first line that fits the code decides.
decide() {
    LC_ALL=C awk -v code="$1" -v full="$full" -v credit="$credit" -v format="$format" \
        -v worth="$worth" -v minimise="$minimise" '
        function by_share(share) {
            if (share > 1.000001) return "fail"
            if (share >= 0.999999) return "share 1"
            return credit == "whole" ? "reject" : sprintf("share %.15g", share)
        }
        function by_points(points) {
            if (points == 0 && minimise == 0) return "reject"
            if (full != "") return by_share(points / full)
            if (format == "pass-fail") return by_share(points / 100)
            if (credit == "whole") return points == worth + 0 ? "share 1" : "fail"
            return sprintf("points %.15g", points)
        }
        reply != "" { next }
        /^partially correct [(][0-9]+[)]/ {
            n = substr($3, 2) + 0
            if (n % 256 == code || (n + 50) % 256 == code) reply = n == 0 ? "reject" : by_share(n / 100)
        }
        /^ok / && code == 0 { reply = "accept" }
        /^wrong / && (code == 1 || code == 2 || code == 4) { reply = "reject" }
        /^unexpected / && code == 8 { reply = "reject" }
        /^FAIL / && code == 3 { reply = "fail" }
        /^points / && code == 7 && $2 ~ /^[0-9.]+([eE][-+]?[0-9]+)?\r?$/ { reply = by_points($2 + 0) }
        END {
            if (reply == "" && code == 0) reply = "accept"
            if (reply == "" && (code == 1 || code == 2 || code == 4 || code == 8)) reply = "reject"
            print (reply == "" ? "fail" : reply)
        }' "$feedback/judgemessage.txt"
}

# Runs a command, and ends the script unless it accepts.
step() {
    "$@" 2> "$feedback/judgemessage.txt"
    reply=$(decide $?)
    case $reply in
        accept) ;;
        reject) exit 43 ;;
        share* | points*) score=$reply ;;
        *) exit 1 ;;
    esac
}

interact() {
    step "$@" "$input" "$feedback/output" "$answer"
}

check() {
    set -- "$@" "$input" "$feedback/output" "$answer"
    [ -z "$testset" ] || set -- "$@" --testset "$testset"
    [ -z "$group" ] || set -- "$@" --group "$group"
    step "$@"
}

accept() {
    [ "$credit" = none ] && score='share 1'
    case $format/${score:=share 1} in
        pass-fail/* | '2025-09/share 1') ;;
        */points*) echo "${score#* }" > "$feedback/score.txt" ;;
        2025-09/*) echo "${score#* }" > "$feedback/score_multiplier.txt" ;;
        *) LC_ALL=C awk -v share="${score#* }" -v worth="$worth" \
            'BEGIN { printf "%.15g\n", share * worth }' > "$feedback/score.txt" ;;
    esac
    exit 42
}

