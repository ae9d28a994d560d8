#!/bin/bash
# Debian's nvidia-cuda-toolkit. With --install, the root lacks it, and it comes after our packages.
# shellcheck source=tests/packaging/check.sh
. "$(dirname "$0")/../check.sh"

apt() { apt-get -y -qq --no-install-recommends "$@"; }
purge() { apt purge cuda-probe libcudaprobe1 libcudaprobe-dev; }

if [[ ${1:-} == --install ]]; then
    apt install /mnt/work/deb/*.deb
    no_modules
    apt install nvidia-cuda-toolkit
    builds 11.8 /usr/lib
    ok "Debian's toolkit, installed after CudaProbe, builds a running program"
    purge
    no_trace
fi

apt install /mnt/work/deb/*.deb
builds 11.8 /usr/lib
echo '__global__ void kernel() {}' >/tmp/kernel.cu
"$(pkg-config --variable=nvcc cuda-probe)" -ccbin "$(pkg-config --variable=host_compiler cuda-probe)" \
    -c /tmp/kernel.cu -o /tmp/kernel.o
ok "Debian's toolkit, installed before CudaProbe, builds a running program and a kernel"

apt remove nvidia-cuda-toolkit nvidia-cuda-dev
no_modules
ok "removing Debian's toolkit removes the modules"
purge
no_trace
