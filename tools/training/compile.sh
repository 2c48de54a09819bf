#!/usr/bin/env bash
# Writes modules/ from shaders/ and examples/. They are committed so that a build needs no glslang.
set -euo pipefail
cd "$(dirname "$0")"
PATH=$PWD/../../.deps/conda/bin:$PWD/../../build:$PATH
binary=$(mktemp)
trap 'rm "$binary"' EXIT

for shader in shaders/* ../../examples/lighting.frag; do
  [[ $shader == *.hlsl ]] && language=(-D -e main) || language=()
  [[ $shader == *.debug.* ]] && language=(-gV)
  glslang --quiet -V -Od "${language[@]}" --target-env vulkan1.1 "$shader" -o "$binary"
  # Debug information records the folder and the command line.
  spur dis --raw-id --no-indent "$binary" | sed "s|$PWD|.|; s| -o $binary||" \
    >"modules/$(basename "$shader").spvasm"
done
