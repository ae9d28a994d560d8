# shellcheck shell=bash
# conda's commands: for an environment that has a runtime, and beside wheels that have no nvcc.
# shellcheck source=tests/matrix/python/common.sh
. /source/tests/matrix/python/common.sh

micromamba create -q -y -p "$PWD/runtime" -c conda-forge cuda-version=12.6 cuda-cudart
(
    export CONDA_PREFIX=$PWD/runtime
    { cuda-probe list || true; } | grep 'a runtime with no compiler'
    follow_doctor --components curand
    builds_with 12.6
)
environment venv
install 'nvidia-cuda-runtime-cu12==12.6.*'
follow_doctor --components curand
builds_with 12.6
