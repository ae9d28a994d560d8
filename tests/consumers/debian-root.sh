#!/bin/sh
# The classic root of Debian's toolkit has the headers and libraries of its packages, and no others.
set -eu
root=$(cuda-probe root)
lib=/usr/lib/x86_64-linux-gnu

packages=$(dpkg-query -W -f '${source:Package} ${Package}\n' |
    sed -n -E 's/^(nvidia-cuda-toolkit|cub|libthrust|libcudacxx|cccl) //p')
# shellcheck disable=SC2086 # a list of packages
dpkg -L $packages | sed -n -E "s,^(/usr/include/[^/]*|$lib/lib[^/]*)\$,\\1,p" | sort -u >packaged
find "$root/include/" "$root/lib64/" -maxdepth 1 -type l -printf '%l\n' | grep -v libOpenCL | sort -u >linked
diff packaged linked
