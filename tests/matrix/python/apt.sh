# shellcheck shell=bash
# apt's commands: for a missing library, and for a machine with no toolkit.
# shellcheck source=tests/matrix/python/common.sh
. /source/tests/matrix/python/common.sh

export DEBIAN_FRONTEND=noninteractive PATH=$PATH:/usr/sbin
dpkg --purge --force-depends libcupti-dev
follow_doctor --components cupti
apt-get purge -y -qq nvidia-cuda-toolkit nvidia-cuda-dev
follow_doctor
builds_with 11.8
