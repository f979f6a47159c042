#!/usr/bin/env bash
# Runs heat_app on two hosts that are network namespaces of this machine, two ranks on each, with
# all of MPI's traffic over TCP. It needs root, iproute2 and Open MPI 4, and leaves nothing behind.
#   two_hosts.sh build/examples/heat/heat_app
set -euo pipefail

# mpirun calls this in place of ssh. Each host has its own name, by which MPI tells them apart.
if [[ $1 == --shell ]]; then
  host=$HOSTS-${2##*.}
  exec ip netns exec "$host" unshare --uts sh -c "hostname $host; ${*:3}"
fi

app=$(realpath "$1")
self=$(realpath "$0")
export HOSTS=heat$$
readonly NET=10.213.0
trap 'for i in 1 2; do ip netns delete "$HOSTS-$i" || true; done' EXIT
for i in 1 2; do ip netns add "$HOSTS-$i"; done
ip link add wire netns "$HOSTS-1" type veth peer name wire netns "$HOSTS-2"
for i in 1 2; do
  ip -n "$HOSTS-$i" address add "$NET.$i/24" dev wire
  ip -n "$HOSTS-$i" link set wire up
  ip -n "$HOSTS-$i" link set lo up
done

"$self" --shell "$NET.1" timeout 120 mpirun --allow-run-as-root --host "$NET.1:2,$NET.2:2" -n 4 \
  --bind-to none --mca plm_rsh_agent "'$self --shell'" --mca mpi_yield_when_idle 1 \
  --mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include wire --mca oob_tcp_if_include wire \
  "'$app'"
for i in 1 2; do
  echo "Host $i sent $(ip netns exec "$HOSTS-$i" cat /sys/class/net/wire/statistics/tx_bytes) bytes."
done
