#!/bin/bash
# update-cuda-probe: the pin, failures, simultaneous runs, and what it takes from its caller.
# shellcheck source=tests/packaging/check.sh
. "$(dirname "$0")/../check.sh"
cd /mnt/work

gives() { matches "$(pkg-config --modversion cuda-probe)" "$1.*"; }
pin() { echo "$1" >/etc/cuda-probe.conf; }
links=/usr/lib/$(cc -dumpmachine)/pkgconfig

dpkg --install deb/*.deb cuda-12.deb
dpkg --unpack cuda-13.deb
gives 12.6
dpkg --configure --pending
gives 13.0
ok "a link that moves only when its package is configured is followed"

dpkg --purge cuda-13
pin 'require = 12'
dpkg --install cuda-13.deb
builds 12.6 /usr/local/cuda-12.6
pin 'toolkit = /usr/local/cuda-12.6'
update-cuda-probe
gives 12.6
matches "$(dpkg --purge cuda-12 2>&1)" '*/etc/cuda-probe.conf*'
no_modules
ok "a pin holds against a new major, and never falls back to it"

pin 'nonsense'
said=$(dpkg --install cuda-12.deb 2>&1)
matches "$said" '*/etc/cuda-probe.conf, line 1*'
no_modules
pin ''
mkdir /var/lib/cuda-probe
mount -t tmpfs -o ro none /var/lib/cuda-probe
not update-cuda-probe
said=$(dpkg --install deb/*.deb 2>&1 && dpkg --purge cuda-12 2>&1)
matches "$said" '*cannot write*'
umount /var/lib/cuda-probe
dpkg --install cuda-12.deb
gives 13.0
ok "neither a broken pin nor a failed write fails a package operation"

# Only 12 has the static runtime, so files or links of the wrong run would show.
state() { find "$links" /var/lib -path '*/cuda-probe*' -printf '%p %l\n' -type f -exec cksum {} + | sort; }
declare -A whole
for major in 12 13; do
    pin "require = $major"
    update-cuda-probe
    whole[$(state | cksum)]=$major
done
update-cuda-probe --remove
whole[$(state | cksum)]=none
matches ${#whole[@]} 3
for round in {1..60}; do
    runs=()
    for major in 12 13; do
        echo "require = $major" >/etc/cuda-probe.new
        mv /etc/cuda-probe.new /etc/cuda-probe.conf
        update-cuda-probe --quiet &
        runs+=($!)
        sleep "0.0$((round % 4))"
    done
    if ((round % 3)); then update-cuda-probe --remove; fi
    for run in "${runs[@]}"; do wait "$run"; done
    [[ ${whole[$(state | cksum)]-} ]] || fail "round $round left a mixture: $(state)"
done
pin ''
not setpriv --reuid=nobody --regid=nogroup --clear-groups flock /run/update-cuda-probe.lock true
ok "simultaneous runs leave one toolkit's files and links, or none, and no user can hold them up"

# Each of these leaves a mark if it is run.
mkdir /tmp/bin
for program in /tmp/bin/{cuda-probe,env,ln,rm,mkdir} /usr/local/cuda-13.0/bin/{nvcc,ptxas}; do
    printf '#!/bin/sh\n: >/tmp/ran\necho "Cuda compilation tools, release 13.0, V13.0.7"\n' >"$program"
    chmod +x "$program"
done
cuda-probe get version
rm /tmp/ran
update-cuda-probe --remove
(
    umask 077
    PATH=/tmp/bin:$PATH BASH_ENV=/tmp/bin/env CUDA_PROBE_TOOLKIT=/usr/local/cuda-12.6 \
        CUDA_PROBE_REQUIRE=12 /usr/sbin/update-cuda-probe
)
not test -e /tmp/ran
matches "$(setpriv --reuid=nobody --regid=nogroup --clear-groups pkg-config --modversion cuda-probe)" 13.0.7
not setpriv --reuid=nobody --regid=nogroup --clear-groups update-cuda-probe
ok "the refresh ignores its caller's environment and umask, and runs no toolkit program"

rm "$links/cuda-probe-cudart.pc"
echo mine >"$links/cuda-probe-cudart.pc"
update-cuda-probe
dpkg --purge cuda-probe
matches "$(cat "$links"/cuda-probe*.pc)" mine
ok "an administrator's own file is neither replaced nor removed"
