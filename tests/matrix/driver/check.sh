#!/bin/sh
# ./app needs the driver, and none of its run paths has a stub, under any name.
set -eu
readelf --dynamic app | tee section
grep -q 'NEEDED.*libcuda\.so\.1' section
for folder in $(sed -nE 's/.*\((RPATH|RUNPATH)\).*\[(.*)\]/\2/p' section | tr : ' '); do
    if realpath -qe "$folder"/libcuda.so* | grep /stubs/; then
        echo "the run path $folder leads to a stub"
        exit 1
    fi
done
