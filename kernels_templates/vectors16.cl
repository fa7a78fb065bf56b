// What vectors.cl leaves to the number of lanes, for sixteen.

//> complex_of
INLINE complex_t complex_of(lane_t real, lane_t imaginary) { return (complex_t){real, imaginary}; }

//> vload_lanes
#define vload_lanes vload16

//> backwards complex_of
INLINE complex_t backwards(complex_t v) {
  return complex_of(v.lo.sfedcba9876543210, v.hi.sfedcba9876543210);
}

//> zip_low
// Shuffles stay within the halves of a vector; loads and stores cross them.
INLINE lane_t zip_low(lane_t a, lane_t b) {
  return (lane_t)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3,
                  a.s8, b.s8, a.s9, b.s9, a.sa, b.sa, a.sb, b.sb);
}

//> zip_high
INLINE lane_t zip_high(lane_t a, lane_t b) {
  return (lane_t)(a.s4, b.s4, a.s5, b.s5, a.s6, b.s6, a.s7, b.s7,
                  a.sc, b.sc, a.sd, b.sd, a.se, b.se, a.sf, b.sf);
}

//> transpose_halves zip_low zip_high
INLINE void transpose_halves(lane_t* v) {
  UNROLL for (int stage = 0; stage < 3; ++stage) {
    lane_t zipped[8];
    UNROLL for (int i = 0; i < 4; ++i)
      zipped[2 * i] = zip_low(v[i], v[i + 4]), zipped[2 * i + 1] = zip_high(v[i], v[i + 4]);
    UNROLL for (int i = 0; i < 8; ++i) v[i] = zipped[i];
  }
}

//> join_lanes from_pairs
INLINE complex_t join_lanes(const pair_t* p) {
  return from_pairs((lane_t)(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7]),
                    (lane_t)(p[8], p[9], p[10], p[11], p[12], p[13], p[14], p[15]));
}

//> split_lanes zip_low zip_high
INLINE void split_lanes(complex_t v, pair_t* p) {
  const lane_t low = zip_low(v.lo, v.hi), high = zip_high(v.lo, v.hi);
  p[0] = low.s01, p[1] = low.s23, p[2] = low.s45, p[3] = low.s67;
  p[4] = high.s01, p[5] = high.s23, p[6] = high.s45, p[7] = high.s67;
  p[8] = low.s89, p[9] = low.sab, p[10] = low.scd, p[11] = low.sef;
  p[12] = high.s89, p[13] = high.sab, p[14] = high.scd, p[15] = high.sef;
}
