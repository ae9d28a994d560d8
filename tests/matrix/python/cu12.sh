# shellcheck shell=bash
# A CUDA 12 runtime, beside the system's 12.6 and its default 13.0.
# shellcheck source=tests/matrix/python/common.sh
. /source/tests/matrix/python/common.sh

[[ $(cuda-probe get version) == 13.0.* ]]
environment venv
install 'nvidia-cuda-runtime-cu12==12.6.*'
cuda-probe list | grep 'a runtime with no compiler'
builds_with 12.6
cuda-probe get version --require 13 2>&1 | grep 'overrules it'
