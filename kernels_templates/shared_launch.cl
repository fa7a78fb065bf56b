//> fresh_local_id
// What a step derives from it must not be kept in registers throughout the other steps.
INLINE uint fresh_local_id(void) {
#ifdef FFTSMITH_PTX
  uint id;
  __asm__ volatile("mov.u32 %0, %%tid.x;" : "=r"(id));
  return id;
#else
  return get_local_id(0);
#endif
}

//> turn_t
// Work-groups draw tickets, each for a group of one step in one slice. A step's tickets for a slice
// come after those of the step before, so a work-group waits only for work that has started.
// A slot's counter counts the groups that have ended, of all the slices that have had the slot.
typedef struct { uint step, slice, group, preceding; } turn_t;

//> tickets
INLINE uint tickets(const io_t* io) { return (SLICES + (STEPS - 1) * LAG) * GROUPS; }

//> turn_of turn_t
// While later steps lag, and once earlier ones have ended, their slices are out of range.
INLINE turn_t turn_of(uint ticket) {
  const uint first_groups[] = FIRST_GROUPS, place = ticket % GROUPS;
  uint step = 0, first = 0;
  UNROLL for (int later = 1; later < STEPS; ++later)
    if (place >= first_groups[later]) step = later, first = first_groups[later];
  const uint slice = ticket / GROUPS - step * LAG;
  const turn_t turn = {step, slice, place - first, slice / SLOTS * GROUPS + first};
  return turn;
}

//> counter_of
INLINE volatile __global uint* counter_of(const io_t* io, uint slice) {
  return io->counters + (1 + slice % SLOTS) * SPACING;
}

//> count_ended
INLINE void count_ended(volatile __global uint* counter) {
#ifdef FFTSMITH_PTX
  __asm__ volatile("red.release.gpu.global.add.u32 [%0], 1;" : : "l"(counter) : "memory");
#else
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_inc(counter);
#endif
}

//> wait_for_count
INLINE void wait_for_count(volatile __global uint* counter, uint count) {
#ifdef FFTSMITH_PTX
  for (uint seen = 0; seen < count;)
    __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
#else
  while (*counter < count) {}
  atomic_or(counter, 0);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

//> next_ticket turn_of tickets counter_of count_ended wait_for_count
// Reports the ticket that the whole group has ended, and returns the next once its input is there.
// Each work-group draws one too many. By the last of those no wait is left, so it clears the counters.
INLINE uint next_ticket(const io_t* io, __local uint* drawn, uint ended) {
#ifdef FFTSMITH_PTX
  const uint drawer = GROUP_SIZE - 1;  // Its round trips overlap those of the first item.
#else
  const uint drawer = 0;
#endif
  if (get_local_id(0) == 0 && ended < tickets(io)) {
    const turn_t turn = turn_of(ended);
    const bool is_awaited = turn.step + 1 < STEPS || turn.slice + SLOTS < SLICES;
    if (is_awaited) count_ended(counter_of(io, turn.slice));
  }
  if (get_local_id(0) == drawer) {
    uint ticket;
    do ticket = atomic_inc(io->counters);
    while (ticket < tickets(io) && turn_of(ticket).slice >= SLICES);
    const turn_t turn = turn_of(ticket);
    if (ticket < tickets(io) && turn.preceding > 0) wait_for_count(counter_of(io, turn.slice), turn.preceding);
    if (ticket + 1 == tickets(io) + get_num_groups(0))
      for (uint i = 0; i <= SLOTS && i <= SLICES; ++i) io->counters[i * SPACING] = 0;
    *drawn = ticket;
  }
  wait_for_group();
  return *drawn;
}
