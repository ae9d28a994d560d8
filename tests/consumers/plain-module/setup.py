"""A module that lies deep in its package, and names no folder of CUDA's."""

from setuptools import Extension, setup

module = Extension("a.b.c.d.native", ["native.c"], libraries=["cudart"])
setup(name="plain", version="1", ext_modules=[module], packages=[])
