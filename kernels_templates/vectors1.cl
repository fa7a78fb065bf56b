// What vectors.cl leaves to the number of lanes, for one.

//> complex_of
INLINE complex_t complex_of(real_t real, real_t imaginary) { return (complex_t)(real, imaginary); }

//> join_lanes
INLINE complex_t join_lanes(const pair_t* p) { return p[0]; }

//> split_lanes
INLINE void split_lanes(complex_t v, pair_t* p) { p[0] = v; }
