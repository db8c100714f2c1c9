#!/usr/bin/env bash
# Makes the files of models/ from nothing: training/run.sh WORK. Run it again to go on after an interruption.
# Needs Debian 12 with Chromium and micromamba, and about 10 GB in the folder WORK.
set -euo pipefail
mkdir -p "${1:?Name a work folder.}"
work=$(realpath "$1")
cd "$(dirname "$0")"

[ -d "$work/env" ] || micromamba create -y -q -p "$work/env" -c conda-forge python=3.12 pytorch-cpu=2.10 \
  pillow numpy onnx onnxruntime fonttools pygobject pycairo pango pyside6
./fetch.sh "$work"
# The allocator would otherwise return each step's tensors to the system, and fault them in again.
export OMP_NUM_THREADS=1 MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=1000000000
"$work/env/bin/python" train.py "$work" --rounds 84 --decay-rounds 68
"$work/env/bin/python" export.py "$work" ../models
