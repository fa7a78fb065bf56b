// What vectors.cl leaves to the number of lanes, for four.

//> complex_of
INLINE complex_t complex_of(lane_t real, lane_t imaginary) { return (complex_t)(real, imaginary); }

//> vload_lanes
#define vload_lanes vload4

//> backwards complex_of
INLINE complex_t backwards(complex_t v) { return complex_of(v.lo.s3210, v.hi.s3210); }

//> zip_low
// Shuffles stay within the halves of a vector, where they are cheap; loads and stores cross them.
INLINE lane_t zip_low(lane_t a, lane_t b) { return (lane_t)(a.s0, b.s0, a.s2, b.s2); }

//> zip_high
INLINE lane_t zip_high(lane_t a, lane_t b) { return (lane_t)(a.s1, b.s1, a.s3, b.s3); }

//> transpose_halves zip_low zip_high
INLINE void transpose_halves(lane_t* v) {
  const lane_t a = zip_low(v[0], v[1]), b = zip_high(v[0], v[1]);
  v[0] = a, v[1] = b;
}

//> join_lanes from_pairs
INLINE complex_t join_lanes(const pair_t* p) {
  return from_pairs((lane_t)(p[0], p[1]), (lane_t)(p[2], p[3]));
}

//> split_lanes zip_low zip_high
INLINE void split_lanes(complex_t v, pair_t* p) {
  const lane_t low = zip_low(v.lo, v.hi), high = zip_high(v.lo, v.hi);
  p[0] = low.s01, p[1] = high.s01, p[2] = low.s23, p[3] = high.s23;
}
