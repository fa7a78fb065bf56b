INLINE void wait_for_group(void) {
  if (GROUP_SIZE > 1) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

INLINE void locate(const io_t* io, count_t number, __local line_t* place) {
  long2 at = (long2)(0), position = (long2)(0);
  long frequency = 0, spectrum = 0;
  NO_UNROLL for (int i = 0; i < io->job->loop_count; ++i) {
    __constant loop_t* loop = io->job->loops + i;
    const count_t length = loop->per_member ? loop->per_member * io->members : loop->length;
    const count_t rest = i + 1 < io->job->loop_count ? number / length : 0;
    const long index = number - rest * length;
    at += index * (long2)(loop->stride[0], loop->stride[1]);
    position += index * (long2)(loop->position[0], loop->position[1]);
    frequency += index * loop->frequency, spectrum += index * loop->spectrum;
    number = rest;
  }
  place->at[0] = at.x, place->at[1] = at.y;
  place->position[0] = position.x, place->position[1] = position.y;
  place->frequency = frequency, place->spectrum = spectrum;
}

// Element n of a vector of lines, through the links. Lanes that share a position share its tie.
INLINE void move_by_links(const io_t* io, __local const line_t* place, long n, bool stores,
                          pair_t* values) {
  __constant side_t* side = io->job->sides + stores;
  const int second = side->format == INTERLEAVED;
  tie_t tie;
  NO_UNROLL for (int lane = 0; lane < LANES; ++lane) {
    const long position = place[lane].position[stores];
    if (lane == 0 || position != place[lane - 1].position[stores])
      trace(io, side, position + n * side->position, stores, &tie);
    const long2 at = place[lane].at[stores] + n * side->stride + tie.n * side->position_stride;
    if (stores) {
      const pair_t u = values[lane].x * tie.x + values[lane].y * tie.y;
      if (!tie.is_absent.x) write_scalar(io, side, io->out, io->out_offset + at.x, u.x);
      if (!tie.is_absent.y)
        write_scalar(io, side, io->out_imag, io->out_imag_offset + at.y + second, u.y);
    } else {
      pair_t u = (pair_t)(0);
      if (!tie.is_absent.x) u.x = read_scalar(io, side, io->in, io->in_offset + at.x);
      if (!tie.is_absent.y)
        u.y = read_scalar(io, side, io->in_imag, io->in_imag_offset + at.y + second);
      values[lane] = (pair_t)(u.x * tie.x.x + u.y * tie.x.y, u.x * tie.y.x + u.y * tie.y.y);
    }
  }
}

INLINE complex_t scaled(complex_t v, pair_t factors) { return v * spread(factors); }

INLINE complex_t load(const io_t* io, __local const line_t* place, long n) {
  __constant side_t* side = io->job->sides;
  if (!side->is_plain) {
    pair_t linked[LANES];
    move_by_links(io, place, n, false, linked);
    return join_lanes(linked);
  }
  pair_t values[LANES];
  __global const real_t* real = io->in + io->in_offset + n * side->stride;
  __global const real_t* imag = io->in_imag + io->in_imag_offset + n * side->stride;
  if (side->format == INTERLEAVED) {
    EACH_LANE values[lane] = *(__global const pair_t*)(real + place[lane].at[0]);
  } else if (side->format == PLANAR) {
    EACH_LANE values[lane] = (pair_t)(real[place[lane].at[0]], imag[place[lane].at[0]]);
  } else {
    EACH_LANE values[lane] = (pair_t)(real[place[lane].at[0]], 0);
  }
  return scaled(join_lanes(values), io->tables[side->factor_table + io->inverse]);
}

INLINE void store(const io_t* io, __local const line_t* place, long n, complex_t v) {
  __constant side_t* side = io->job->sides + 1;
  if (!side->is_plain) {
    pair_t linked[LANES];
    split_lanes(v, linked);
    move_by_links(io, place, n, true, linked);
    return;
  }
  pair_t values[LANES];
  split_lanes(scaled(v, io->tables[side->factor_table + io->inverse]), values);
  __global real_t* real = io->out + io->out_offset + n * side->stride;
  __global real_t* imag = io->out_imag + io->out_imag_offset + n * side->stride;
  if (side->format == INTERLEAVED) {
    EACH_LANE *(__global pair_t*)(real + place[lane].at[1]) = values[lane];
    return;
  }
  EACH_LANE real[place[lane].at[1]] = values[lane].x;
  if (side->format == PLANAR) EACH_LANE imag[place[lane].at[1]] = values[lane].y;
}

// The twiddles between the kernels of a split.
INLINE complex_t twiddled(const io_t* io, __local const line_t* place, long n, complex_t v) {
  pair_t roots[LANES];
  EACH_LANE roots[lane] = root(io, &io->job->split_roots, place[lane].frequency * n);
  return cmul_lanes(v, join_lanes(roots));
}

INLINE uint place_of_frequency(const io_t* io, uint k) {
  return ((__global const ushort*)(io->tables + io->job->order_table))[k];
}

// Copies between a side and the tile, in the order of memory. A real signal is transformed as a
// complex one.
INLINE void stage(const io_t* io, __local complex_t* tile, __local const line_t* places,
                  uint vectors, bool stores) {
  __constant side_t* side = io->job->sides + stores;
  const uint length = io->job->length, run = side->by_lines ? vectors : side->length;
  const float per_run = 1.0f / run;
  NO_UNROLL FOR_EACH(i, vectors * (uint)side->length) {
    const uint far = quotient(i, per_run), near = i - far * run;
    const uint vector = side->by_lines ? near : far, n = side->by_lines ? far : near;
    const uint first = vector * length;
    __local const line_t* place = places + vector * LANES;
    const bool is_real = side->is_halved && (n == 0 || 2 * n == length);

    complex_t v;
    if (stores) {
      v = tile[slot(first + (io->job->convolves ? n : place_of_frequency(io, n)))];
    } else {
      v = load(io, place, n);
    }
    if (side->is_twiddled) v = twiddled(io, place, n, v);
    if (side->has_fine_factor) {
      const pair_t factor = io->tables[side->fine_factor_table];
      v = v * factor.x + v * factor.y;
    }
    if (is_real) v.hi = (lane_t)(0);
    if (stores) {
      store(io, place, n, v);
    } else {
      tile[slot(first + n)] = v;
      if (side->is_halved && !is_real) tile[slot(first + length - n)] = conjugate_lanes(v);
    }
  }
}

// The inverse transform that follows is a forward one of the conjugate.
INLINE void multiply_by_spectrum(const io_t* io, __local complex_t* tile,
                                 __local const line_t* places, uint vectors) {
  const uint length = io->job->length;
  const float per_line = 1.0f / length;
  __global const pair_t* spectrum = io->job->has_chirp ? io->chirp_spectrum : io->spectrum;
  NO_UNROLL FOR_EACH(i, vectors * length) {
    const uint vector = quotient(i, per_line), k = i - vector * length;
    pair_t factors[LANES];
    EACH_LANE factors[lane] = spectrum[places[vector * LANES + lane].spectrum + k * io->job->spectrum_stride];
    __local complex_t* v = tile + slot(vector * length + place_of_frequency(io, k));
    *v = conjugate_lanes(cmul_lanes(*v, join_lanes(factors)));
  }
}

// Takes a group's lines from load to store. Spare lanes repeat the last line. A convolution runs
// the passes a second time, from the last to the first, which brings the order back.
BODY void transform(const io_t* io, __local complex_t* tile, __local line_t* places, count_t group) {
  __constant job_t* job = io->job;
  const count_t first = group * job->group_lines;
  const uint lines = min(io->members * job->member_lines - first, (count_t)job->group_lines);
  const uint vectors = (lines + LANES - 1) / LANES;
  NO_UNROLL FOR_EACH(line, vectors * LANES) locate(io, first + min(line, lines - 1), places + line);
  wait_for_group();
  stage(io, tile, places, vectors, false);
  wait_for_group();

  const int count = job->pass_count;
  NO_UNROLL for (int i = 0; i < (job->convolves ? 2 * count + 1 : count); ++i) {
    if (i == count) {
      multiply_by_spectrum(io, tile, places, vectors);
    } else {
      run_pass(io, tile, job->passes + (i < count ? i : 2 * count - i), vectors * job->length, i > count);
    }
    wait_for_group();
  }
  stage(io, tile, places, vectors, true);
}
