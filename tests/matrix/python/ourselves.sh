# shellcheck shell=bash
# Each way of installing cuda-probe.
# shellcheck source=tests/matrix/python/common.sh
. /source/tests/matrix/python/common.sh

for from in /source git+file:///source /wheels/*.tar.gz /wheels/*.whl; do
    rm -rf venv
    environment venv
    install "$from"
    venv/bin/cuda-probe env --json | grep "$PWD/venv/share/cmake/CudaProbe"
done
[[ $(python -m zipfile -l /wheels/*.whl | grep -c '[.]py ') == 0 ]]
if [[ $TOOL == uv ]]; then
    uv tool run --from /wheels/*.whl cuda-probe --version
else
    install pipx
    PIPX_HOME=$PWD/pipx PIPX_BIN_DIR=$PWD/bin pipx install /wheels/*.whl
    bin/cuda-probe env --json | grep "$PWD/pipx/.*/share/cmake/CudaProbe"
fi

mkdir asks
printf '[build-system]\nrequires = ["setuptools", "cuda-probe"]\n' >asks/pyproject.toml
cat >asks/setup.py <<'END'
import setuptools, shutil, subprocess
assert not shutil.which("cuda-probe").startswith(("/probe/", "/build/"))
setuptools.setup(name="asks", version=subprocess.check_output(["cuda-probe", "get", "version"], text=True).strip())
END
install ./asks
ls venv/lib/python3*/site-packages/asks-13.0.*
