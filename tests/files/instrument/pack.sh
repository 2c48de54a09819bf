#!/bin/bash
# Writes each argument as a little-endian word.
for word; do
  for shift in 0 8 16 24; do printf "\\x$(printf %02x $((word >> shift & 255)))"; done
done
