# shellcheck shell=bash
# The commands for an empty environment, a missing library and a compiler that has drifted.
# shellcheck source=tests/matrix/python/common.sh
. /source/tests/matrix/python/common.sh

export UV_LINK_MODE=symlink
environment venv
follow_doctor --require 13.0
follow_doctor --components curand
builds_with 13.0
grep -q "^cudart=.*/libcudart.so.13" said.txt
cuda-probe get library.cudart | grep "^$PWD/venv/"
install --upgrade --no-deps nvidia-cuda-nvcc nvidia-nvvm nvidia-cuda-crt
{ cuda-probe doctor || true; } | grep '^error .*CCCL will refuse'
follow_doctor
builds_with 13.0
