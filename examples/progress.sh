#!/bin/sh
# Fits a table while showing one line of progress, then prints the reply. Ctrl-C cancels the fit.
#
#     examples/progress.sh examples/data/iris.csv 'localhost:8080/v1/gmm/fit?covariance=auto' > fit.json
set -eu

file=${1:?usage: $0 FILE [URL]}
url=${2:-localhost:8080/v1/gmm/fit}

# Progress goes to the terminal. Whatever follows it is the outcome, which sed copies faster than the shell would.
curl --silent --show-error --no-buffer --header 'Accept: text/event-stream' --data-binary "@$file" "$url" | {
    while IFS= read -r line && [ "$line" = 'event: progress' ]; do
        IFS= read -r data && read -r _
        printf '\r\033[K%s' "$(echo "${data#data: }" | tr -d '{}"' | sed 's/:/ /g; s/,/   /g')" >&2
    done
    printf '\r\033[K' >&2
    case $line in
    'event: result') sed -n 's/^data: //p' ;;
    'event: error') sed -n 's/^data: //p' >&2 && exit 1 ;;
    *) echo "${line:-no reply came}" >&2 && exit 1 ;; # refused before the stream opened
    esac
}
