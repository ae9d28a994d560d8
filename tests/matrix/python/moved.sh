# shellcheck shell=bash
# A setuptools module that is built under exec, and then loaded in another environment.
# shellcheck source=tests/matrix/python/common.sh
. /source/tests/matrix/python/common.sh

environment builder
install 'cuda-toolkit[cudart,crt]==13.2.*'
cp -r $consumers/plain-module .
build=(builder/bin/pip wheel -q -w dist ./plain-module)
[[ $TOOL == pip ]] || build=(uv build -q --wheel -o dist ./plain-module)
cuda-probe exec -- "${build[@]}"
rm -r builder
environment elsewhere
install dist/*.whl 'cuda-toolkit[cudart]==13.2.*'
module=$(echo elsewhere/lib/python3*/site-packages/a/b/c/d/native*.so)
is_relocatable "$module"
python -c 'import ctypes, sys; assert ctypes.CDLL(sys.argv[1]).release() == 13020' "$module"
