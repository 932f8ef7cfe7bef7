#!/bin/sh
# Renders the examples' SVG sources to the PNG files that they use.
# Needs rsvg-convert (Debian: librsvg2-bin).
set -eu
cd "$(dirname "$0")"
for name in sprites sky ground cave tiles survivors; do
    rsvg-convert --output "$name.png" "$name.svg"
done
