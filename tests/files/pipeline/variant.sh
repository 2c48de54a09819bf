#!/usr/bin/env bash
# usage: variant.sh [LOCATIONS/]COMPONENTS EARLIER_EDIT LATER_EDIT [FLAG...], in a folder of split.sh.
# Edits the two stages with sed, and expects so much to pass between them in the end.
set -euo pipefail
edits=("$2" "$3")
for stage in {vert,tesc,tese,geom,frag}.spvasm; do
  [[ -f $stage ]] || continue
  sed "${edits[0]}" "$stage" > "variant.$stage"
  edits=("${edits[1]-}")
done
[[ $1 == */* ]] && locations=${1%/*} || locations='[0-9]+'
spur pipeline variant.*.spvasm --out-dir out --validate-after-all "${@:4}" > summary 2>&1 &&
  ! grep -q warning summary && grep -Eq "^total +[0-9]+ -> $locations +[0-9]+ -> ${1#*/} " summary &&
  exit
echo "expected $1 with '$2' and '$3' ${*:4}"
cat summary
exit 1
