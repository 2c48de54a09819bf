#!/usr/bin/env bash
# usage: split.sh FILE FOLDER. Assembles each "; STAGE: name" of the file into FOLDER/name.spv.
# A line "; TYPES" stands for the common declarations, and "; MAIN" for the start of the function.
set -euo pipefail
mkdir -p "$2" && cd "$2"
awk -v types="$(dirname "$0")/types.txt" '
  /^; STAGE: / { out = $3 ".spvasm"; print "OpCapability Shader" > out; next }
  /^; TYPES$/ { while ((getline line < types) > 0) print line > out; close(types); next }
  /^; MAIN$/ { print "%main = OpFunction %void None %signature\n%entry = OpLabel" > out; next }
  out { print > out }' "$1"
for stage in *.spvasm; do spur as "$stage" -o "${stage%asm}"; done
