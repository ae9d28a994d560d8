from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

extension = CUDAExtension("twice", ["twice.cu"])
setup(name="twice", version="1", ext_modules=[extension], cmdclass={"build_ext": BuildExtension})
