#!/usr/bin/env bash
# Fills the current folder with the files that the manual's examples name.
set -euo pipefail
checkout=$1 build=$2

ln -s "$build" build
ln -s "$checkout" spur
ln -s "$checkout"/{examples,tests} .

glslang --quiet -V examples/lighting.frag -o shader.spv
for copy in shaders/sky.spv listed.spv sky.frag.spv post/blur.comp.spv; do
  install -D shader.spv "$copy"
done
for stage in vert frag; do
  glslang --quiet -V "examples/permutations/surface.$stage" -o "surface.$stage.spv"
done
echo listed.spv >list.txt
install "$(type -P true)" still-crashes

spur as tests/link/caller.spvasm -o main.spv
library() { glslang "$@" --quiet -V --target-env vulkan1.2 -S comp --no-link --glsl-version 450; }
library tests/link/library.glsl -o library.spv
echo 'float halve(float x) { return x / 2; }' | library --stdin -o extra.spv

# What a device records when the shader reads a seventeenth light.
tests/files/instrument/pack.sh 0 11 11 23 213 4 0x3f000000 0x3f000000 0 4 0 571 544 >errors.bin
