#!/bin/sh
# usage: ci.sh BASE
# Gates the change since the commit BASE, and reports the values that it changes and the files that it may affect.
set -eu
base=$1
cd "$(dirname "$0")"

make -s check FORMAT=github
tsad-dl verify config
make -s

# GitHub shows the summary on the page of the run.
tsad-dl diff config --before-rev "$base" --format markdown > out/changes.md
cat out/changes.md >> "${GITHUB_STEP_SUMMARY:-/dev/null}"
cat out/changes.md

git diff --name-only --no-renames "$base" > out/changed
echo "Affected:"
tsad-dl affected config --before-rev "$base" < out/changed
