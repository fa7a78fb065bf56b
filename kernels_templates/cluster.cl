//> cluster_share
// The groups of a cluster share the work on one array, and each holds a part of it in local memory.
// Without NVIDIA's instructions for that, the first group does all the work and holds the whole.
#ifdef FFTSMITH_PTX
#define cluster_share(count) (((count) + CLUSTER_SIZE - 1) / CLUSTER_SIZE)
#else
#define cluster_share(count) (count)
#endif

//> first_round cluster_share
// Of this group, or with `later` set to 1, of the next.
INLINE uint first_round(uint rounds, uint later) {
  return min(((uint)get_group_id(0) % CLUSTER_SIZE + later) * cluster_share(rounds), rounds);
}

//> wait_for_cluster
// No group may touch another's local memory before that one has started, or after it has ended.
// Those two waits hand nothing over, and so need not see stores out.
INLINE void wait_for_cluster(bool hands_over) {
#ifdef FFTSMITH_PTX
  if (hands_over) __asm__ volatile("barrier.cluster.arrive.aligned;" : : : "memory");
  else __asm__ volatile("barrier.cluster.arrive.relaxed.aligned;" : : : "memory");
  __asm__ volatile("barrier.cluster.wait.aligned;" : : : "memory");
#else
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

//> cluster_address cluster_share
#ifdef FFTSMITH_PTX
INLINE uint cluster_address(__local between_t* part, uint at) {
  const uint share = cluster_share(BETWEEN), here = (uint)(ulong)(part + at % share);
  uint there;
  __asm__("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(there) : "r"(here), "r"(at / share));
  return there;
}
#endif
