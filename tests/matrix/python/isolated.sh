# shellcheck shell=bash
# A wheel whose build requirements have CUDA 13.2, on a machine with 13.0.
# shellcheck source=tests/matrix/python/common.sh
. /source/tests/matrix/python/common.sh

environment builder
cp -r $consumers/module .
build=(python -m pip wheel -q --no-deps -w dist ./module)
[[ $TOOL == pip ]] || build=(uv build --wheel -o dist ./module)
"${build[@]}"
rm -r builder
environment elsewhere
install dist/*.whl
is_relocatable elsewhere/lib/python3*/site-packages/probed/libnative.so
[[ $(grep -cF ../../../../../ paths.txt) == 0 ]] # which would be above the environment
python -c '
import probed
assert probed.release == 13020
assert "/elsewhere/" in next(line for line in open("/proc/self/maps") if "libcudart" in line)'
