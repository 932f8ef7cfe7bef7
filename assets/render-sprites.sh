#!/bin/sh
# Renders the example's SVG sources to the PNG files that it embeds.
# Needs rsvg-convert (Debian: librsvg2-bin).
set -eu
cd "$(dirname "$0")"
for name in sprites sky ground cave tiles; do
    rsvg-convert --output "$name.png" "$name.svg"
done
