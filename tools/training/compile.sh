#!/usr/bin/env bash
# Writes modules/ from shaders/ and examples/. They are committed so that a build needs no glslang.
set -euo pipefail
cd "$(dirname "$0")"
PATH=$PWD/../../.deps/conda/bin:$PWD/../../build:$PATH
binary=$(mktemp)
trap 'rm "$binary"' EXIT

for shader in shaders/* ../../examples/lighting.frag; do
  [[ $shader == *.hlsl ]] && language=(-D -e main) || language=()
  glslang --quiet -V -Od "${language[@]}" --target-env vulkan1.1 "$shader" -o "$binary"
  spur dis --raw-id --no-indent "$binary" -o "modules/$(basename "$shader").spvasm"
done
