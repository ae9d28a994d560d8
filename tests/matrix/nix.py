"""Replicas of nixpkgs' CUDA packages, in the three shapes that they have had."""

from __future__ import annotations

import hashlib
import shlex
from pathlib import Path

from material import NVCC_VERSIONS, Material
from view import PATH, SOURCE, Expected, View

OWN_VERSIONS = {"libcurand": "10.3.7.77", "libcublas": "12.6.4.1"}
WRAPPERS = SOURCE / "tests/packaging/nixpkgs/wrappers"


def store_path(name: str) -> str:
    return f"/nix/store/{hashlib.sha256(name.encode()).hexdigest()[:32]}-{name}"


class Store:
    """`era` is "24.05", "25.05" or "25.11"."""

    def __init__(self, view: View, era: str, release: str) -> None:
        self.view, self.era, self.material = view, era, Material(release)
        view.leave_debian()
        self.compiler = store_path("gcc-wrapper-12.2.0")
        for name in "gcc", "g++", "cc", "c++":
            view.write(f"{self.compiler}/bin/{name}", (WRAPPERS / "cc").read_text())
        for name in "ld", "fix-up":
            view.write(f"{self.compiler}/bin/{name}", (WRAPPERS / name).read_text())
        for name in self.material.packages:
            self.put_package(name)
        self.put_nvcc()

    def path(self, package: str, output: str = "out") -> str:
        release = self.material.release
        whole = package.startswith("cuda_") and package != "cuda_nvrtc"
        if self.era == "25.11":
            output = "out" if whole else output
        else:
            output = "dev" if output == "include" else output
            if output == "stubs" and package != "cuda_cudart":
                output = "lib"
            if package == "cuda_nvcc" and self.era == "25.05" and output != "static":
                output = "out"
        name = f"{package}-{OWN_VERSIONS.get(package, NVCC_VERSIONS[release])}"
        name = f"cuda{release}-{name}" if self.era == "25.11" else name
        return store_path(name if output == "out" else f"{name}-{output}")

    def outputs(self, package: str, names: str = "bin dev include lib static stubs") -> list[str]:
        paths = dict.fromkeys(self.path(package, output) for output in names.split())
        return [path for path in paths if self.view.at(path).exists()]

    def mark(self, path: str, propagated: list[str]) -> None:
        self.view.write(f"{path}/nix-support/include-in-cudatoolkit-root", "")
        others = [other for other in propagated if other != path]
        if others:
            self.view.write(f"{path}/nix-support/propagated-build-inputs", " ".join(others))

    def join(self, path: str, members: list[str]) -> None:
        """Real folders of links, as symlinkJoin makes."""
        for member in members:
            for file in sorted(self.view.at(member).rglob("*")):
                inner = file.relative_to(self.view.at(member))
                here = self.view.at(Path(path) / inner)
                blocked = any(folder.is_symlink() for folder in (here, *here.parents))
                if (file.is_symlink() or file.is_file()) and not blocked:
                    self.view.link(Path(path) / inner, Path(member) / inner)

    def put_package(self, name: str) -> None:
        view, package = self.view, self.material.packages[name]
        split_crt = name == "cuda_nvcc" and self.material.release == "13.0"
        for path in package.headers:
            folder = f"{self.path('cuda_crt' if split_crt else name, 'include')}/include"
            for item in path.iterdir() if path.name == "cccl" else [path]:
                view.put(item, folder)
            if path.name == "cccl":
                view.link(f"{folder}/cccl", ".")
        for output, paths in ("lib", package.shared), ("static", package.static):
            for path in paths:
                view.put(path, f"{self.path(name, output)}/lib")
        stubs = f"{self.path(name, 'stubs')}/lib"
        for path in package.stubs:
            view.put(path, f"{stubs}/stubs")
        if name == "cuda_cudart":
            view.link(f"{stubs}/stubs/libcuda.so.1", "libcuda.so")
            if self.era != "25.11":
                view.link(f"{self.path(name, 'lib')}/lib/stubs", f"{stubs}/stubs")
                for link in "libcuda.so", "libcuda.so.1":
                    view.link(f"{stubs}/{link}", f"{stubs}/stubs/{link}")

        for output in self.outputs(name) + (self.outputs("cuda_crt") if split_crt else []):
            self.mark(output, [])
        propagated = self.outputs(
            name, "include lib" if self.era == "25.11" else "lib static stubs"
        )
        if self.era == "25.11" and name == "cuda_cudart":
            propagated = [self.path("cuda_cccl")]
            propagated += [self.path("cuda_crt")] if self.material.release == "13.0" else []
        self.mark(self.path(name, "dev"), [] if self.era == "24.05" else propagated)
        if self.era == "24.05" and name != "cuda_nvcc":
            self.join(self.path(name), self.outputs(name))

    def put_nvcc(self) -> None:
        view, top = self.view, self.path("cuda_nvcc", "bin")
        include = "$(TOP)/$(_TARGET_DIR_)/include"
        profile = self.material.profile().replace(
            f"{include}/cccl", f"{self.path('cuda_cccl')}/include"
        )
        profile = profile.replace(include, f"{self.path('cuda_nvcc', 'include')}/include")
        if self.era == "25.11":
            profile = (
                profile.replace("$(_TARGET_SIZE_)", "") + f"compiler-bindir = {self.compiler}/bin\n"
            )
        else:
            profile += f"PATH += {self.compiler}/bin:\n"
        if self.era == "24.05":
            profile += f"INCLUDES =+ -I{self.path('cuda_cudart', 'dev')}/include\n"
            profile += f"LIBRARIES =+ -L{self.path('cuda_cudart', 'lib')}/lib\n"
        self.material.put_compiler(view, top, profile)
        if self.era == "25.11":
            view.at(f"{top}/bin/nvcc").rename(view.at(f"{top}/bin/.nvcc-wrapped"))
            view.write(
                f"{top}/bin/nvcc", f'#!/bin/bash\nexec -a "$0" {top}/bin/.nvcc-wrapped "$@"\n'
            )
        self.mark(top, [])
        if self.era == "24.05":
            self.join(self.path("cuda_nvcc"), self.outputs("cuda_nvcc"))

    def inputs(self) -> list[str]:
        """What a shell sees of the usual buildInputs, with what they propagate."""
        paths = []
        for name in "cuda_cudart", "cuda_cccl", "libcurand":
            first = self.path(name, "out" if self.era == "24.05" else "dev")
            more = self.view.at(f"{first}/nix-support/propagated-build-inputs")
            paths += [
                first,
                *(more.read_text().split() if more.is_file() and self.era != "24.05" else []),
            ]
        return list(dict.fromkeys(paths))

    def variables(self, inputs: list[str]) -> dict[str, str]:
        """What stdenv makes of a list of inputs."""
        headers = [f"-isystem {p}/include" for p in inputs if self.view.at(f"{p}/include").exists()]
        libraries = [f"-L{p}/lib" for p in inputs if self.view.at(f"{p}/lib").exists()]
        return {
            "NIX_CFLAGS_COMPILE": " ".join(headers),
            "NIX_LDFLAGS": " ".join([f"-rpath {store_path('consumer')}/lib", *libraries]),
            "CMAKE_PREFIX_PATH": ":".join(inputs),
        }

    def enter_shell(self, *earlier: Store) -> Expected:
        """The inputs of the `earlier` releases come before this one's."""
        stores = [*earlier, self]
        inputs = [path for each in stores for path in (each.path("cuda_nvcc"), *each.inputs())]
        programs = [f"{each.path('cuda_nvcc')}/bin" for each in stores]
        self.view.prepend("PATH", *programs, f"{self.compiler}/bin")
        self.view.export(**self.variables(inputs), IN_NIX_SHELL="impure")
        return self.expected()

    def write_shell(self, file: str) -> None:
        """A script that swaps the current shell for one with this release alone."""
        nvcc = self.path("cuda_nvcc")
        variables = self.variables([nvcc, *self.inputs()])
        variables["PATH"] = f"{nvcc}/bin:{self.compiler}/bin:{PATH}"
        lines = [f"export {name}={shlex.quote(value)}\n" for name, value in variables.items()]
        self.view.write(file, "".join(["unset CUDA_PROBE_REQUIRE\n", *lines]))

    def enter_derivation(self) -> Expected:
        view, inputs = self.view, self.inputs()  # strictDeps keeps nvcc out of them
        view.prepend("PATH", f"{self.path('cuda_nvcc')}/bin", f"{self.compiler}/bin")
        view.export(
            **self.variables(inputs),
            HOME="/homeless-shelter",
            TMPDIR="/build",
            NIX_BUILD_TOP="/build",
            NIX_ENFORCE_PURITY="1",
            CUDAToolkit_ROOT=";".join(inputs),
            CUDAHOSTCXX=f"{self.compiler}/bin/c++",
        )
        view.shell.append("unset XDG_CACHE_HOME")
        view.cmake_options.append(f"-DCUDAToolkit_ROOT={';'.join(inputs)}")
        view.after_build = "fix-up app"
        return self.expected()

    def enter_fhs(self) -> Expected:
        """As buildFHSEnv: /usr has a link to each file of a profile, which links to the packages."""
        view, profile = self.view, store_path("cuda-env-fhsenv-profile")
        self.join(profile, [self.merged()])
        for folder, place in ("bin", "bin"), ("include", "include"), ("lib", "lib64"):
            self.join(f"/usr/{place}", [f"{profile}/{folder}"])
        view.prepend("PATH", f"{self.compiler}/bin")
        view.export(NIX_CFLAGS_COMPILE="-idirafter /usr/include", NIX_LDFLAGS="-L/usr/lib64")
        return self.expected()

    def merged(self) -> str:
        path = store_path(f"cuda-merged-{self.material.release}")
        names = "bin dev lib" if self.era == "25.05" else "bin dev include lib stubs"
        self.join(
            path, [o for name in sorted(self.material.packages) for o in self.outputs(name, names)]
        )
        return path

    def expected(self) -> Expected:
        return self.material.expected(
            f"{self.path('cuda_cudart', 'lib')}/lib", f"{self.path('libcurand', 'lib')}/lib"
        )
