#!/usr/bin/env bash
# A linked shader must compute what the same source does when it is compiled whole.
set -euo pipefail
spur=$1 glslang=$2 run_compute=$3
sources=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

compile() { "$glslang" --quiet -V --target-env vulkan1.2 -S comp "$@"; }
compile "$sources/whole.comp" -o "$work/whole.spv"
compile --no-link --glsl-version 450 "$sources/library.glsl" -o "$work/library.spv"
"$spur" link "$sources/caller.spvasm" "$work/library.spv" -o "$work/linked.spv"
"$spur" opt -O --target-env vulkan1.2 "$work/linked.spv" -o "$work/optimized.spv"

"$run_compute" <"$work/whole.spv" >"$work/expected"
for module in linked optimized; do
  "$run_compute" <"$work/$module.spv" | cmp - "$work/expected"
done
