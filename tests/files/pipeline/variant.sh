#!/usr/bin/env bash
# usage: variant.sh COMPONENTS VERTEX_EDIT FRAGMENT_EDIT [FLAG...], in a folder of split.sh.
# Edits the two stages with sed, and expects so many components to pass between them in the end.
set -euo pipefail
sed "$2" vert.spvasm > variant.vert.spvasm
sed "$3" frag.spvasm > variant.frag.spvasm
spur pipeline variant.*.spvasm --out-dir out --validate-after-all "${@:4}" > summary 2>&1 &&
  ! grep -q warning summary && grep -Eq "^total +[0-9]+ -> [0-9]+ +[0-9]+ -> $1 " summary && exit
echo "expected $1 components with '$2' and '$3' ${*:4}"
cat summary
exit 1
