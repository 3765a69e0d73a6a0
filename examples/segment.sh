#!/bin/sh
# Paints each pixel of a picture in the mean colour of its component. Needs curl and jq.
#
# usage: segment.sh URL < picture.ppm > segments.ppm
#
# Both pictures are plain PPM, as `convert photo.jpg -compress none picture.ppm` writes it. URL is that of the fit, with
# any options.
set -eu

url=$1
words=$(sed 's/#.*//' | tr -s ' \t\r\n' '\n')
header=$(echo "$words" | head -n 4) # P3, the width, the height and the largest value
fit=$(echo "$words" | tail -n +5 | paste -d , - - - | curl -sS --fail-with-body --data-binary @- --url-query include=labels "$url")

echo "$header"
echo "$fit" | jq -r '(.model.means | map(map(round) | join(" "))) as $colours | $colours[.labels[]]'
