from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(
    name="extension",
    version="1",
    ext_modules=[CUDAExtension("extension.native", ["twice.cu"])],
    cmdclass={"build_ext": BuildExtension},
    packages=[],
)
