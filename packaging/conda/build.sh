#!/bin/bash
set -euo pipefail

# shellcheck disable=SC2086 # a list of options
cmake -B build $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib \
    -DCUDA_PROBE_INSTALL_TOOLKIT_PC=OFF
cmake --build build --parallel "$CPU_COUNT"
cmake --install build

for action in activate deactivate; do
    for shell in sh fish; do
        install -Dm644 "$RECIPE_DIR/$action.$shell" "$PREFIX/etc/conda/$action.d/cuda-probe.$shell"
    done
done
install -Dm755 "$RECIPE_DIR/modules" "$PREFIX/libexec/cuda-probe/modules"
