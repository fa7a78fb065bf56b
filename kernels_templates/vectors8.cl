// What vectors.cl leaves to the number of lanes, for eight.

//> complex_of
INLINE complex_t complex_of(lane_t real, lane_t imaginary) { return (complex_t)(real, imaginary); }

//> vload_lanes
#define vload_lanes vload8

//> backwards complex_of
INLINE complex_t backwards(complex_t v) { return complex_of(v.lo.s76543210, v.hi.s76543210); }

//> zip_low
// Shuffles stay within the halves of a vector, where they are cheap; loads and stores cross them.
INLINE lane_t zip_low(lane_t a, lane_t b) {
  return (lane_t)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5);
}

//> zip_high
INLINE lane_t zip_high(lane_t a, lane_t b) {
  return (lane_t)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7);
}

//> transpose_halves zip_low zip_high
INLINE void transpose_halves(lane_t* v) {
  const lane_t a = zip_low(v[0], v[2]), b = zip_high(v[0], v[2]);
  const lane_t c = zip_low(v[1], v[3]), d = zip_high(v[1], v[3]);
  v[0] = zip_low(a, c), v[1] = zip_high(a, c), v[2] = zip_low(b, d), v[3] = zip_high(b, d);
}

//> join_lanes from_pairs
INLINE complex_t join_lanes(const pair_t* p) {
  return from_pairs((lane_t)(p[0], p[1], p[2], p[3]), (lane_t)(p[4], p[5], p[6], p[7]));
}

//> split_lanes zip_low zip_high
INLINE void split_lanes(complex_t v, pair_t* p) {
  const lane_t low = zip_low(v.lo, v.hi), high = zip_high(v.lo, v.hi);
  p[0] = low.s01, p[1] = low.s23, p[2] = high.s01, p[3] = high.s23;
  p[4] = low.s45, p[5] = low.s67, p[6] = high.s45, p[7] = high.s67;
}
