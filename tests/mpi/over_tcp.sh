#!/usr/bin/env bash
# Runs mpi_test between two network namespaces, with two ranks in each and only TCP between them.
# It needs Open MPI, iproute2 and root: tests/mpi/over_tcp.sh build/tests/mpi/mpi_test [COUNT]
# Both namespaces end with it, and the machine's own network is not touched.
set -euo pipefail

if [[ ${1:-} == 10.20.0.2 ]]; then
  # As Open MPI's remote shell. A host name of its own makes the far side another node.
  shift
  exec nsenter --target "$FAR" --net unshare --uts sh -c "hostname far && $*"
fi
if [[ -z ${NEAR:-} ]]; then NEAR=1 exec unshare --net "$0" "$@"; fi

unshare --net sleep infinity &
export FAR=$!
trap 'kill "$FAR"' EXIT
while [[ $(readlink "/proc/$FAR/ns/net") == "$(readlink /proc/$$/ns/net)" ]]; do sleep 0.1; done
ip link add near type veth peer name far netns "$FAR"
ip address add 10.20.0.1/24 dev near
ip link set near up
ip link set lo up
nsenter --target "$FAR" --net sh -ec \
  'ip address add 10.20.0.2/24 dev far; ip link set far up; ip link set lo up'

mpirun --allow-run-as-root --host 10.20.0.1:2,10.20.0.2:2 --bind-to none \
  --mca plm_rsh_agent "$(realpath "$0")" --mca pml ob1 --mca btl self,tcp \
  --mca mpi_yield_when_idle 1 "$(realpath "$1")" "${@:2}"
ip -statistics link show near
