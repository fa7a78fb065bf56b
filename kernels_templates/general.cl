INLINE void wait_for_group(void) {
  if (GROUP_SIZE > 1) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

INLINE void locate(const io_t* io, count_t number, __local line_t* place) {
  long2 at = (long2)(0), position = (long2)(0);
  long frequency = 0, spectrum = 0;
  NO_UNROLL for (int i = 0; i < io->job->loop_count; ++i) {
    JOB loop_t* loop = io->job->loops + i;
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

INLINE real_t measured(const io_t* io, JOB side_t* side, pair_t v) {
  const real_t factor = io->tables[side->quantity_table].x;
  if (side->quantity == POWER) return (v.x * v.x + v.y * v.y) * factor;
  const real_t magnitude = hypot(v.x, v.y);
  return (side->quantity == DECIBELS ? 20 * log10(magnitude) : magnitude) * factor;
}

// A place in a frame as a sample of the signal, which may lie outside it.
INLINE long sample_of(JOB side_t* side, long frame, long within) {
  const long m = frame + within - side->lead;
  return !side->reflects ? m : m < 0 ? -m : m < side->samples ? m : 2 * side->samples - 2 - m;
}

// One term of element n of a vector of lines, through the links. Returns how many there are.
// Lanes that share a position share its tie.
INLINE int move_by_links(const io_t* io, __local const line_t* place, long n, int term, bool stores,
                         pair_t* values) {
  JOB side_t* side = io->job->sides + stores;
  int terms = 1;
  tie_t tie;
  NO_UNROLL for (int lane = 0; lane < LANES; ++lane) {
    const long position = place[lane].position[stores];
    if (lane == 0 || position != place[lane - 1].position[stores])
      trace(io, side, position + n * side->position, term, stores, &tie);
    terms = max(terms, tie.terms);
    const long2 m = side->samples ? (long2)(sample_of(side, place[lane].frequency, tie.n.x)) : tie.n;
    const long2 at = place[lane].at[stores] + n * side->stride + m * side->position_stride;
    if (stores) {
      pair_t u = values[lane].x * tie.x + values[lane].y * tie.y;
      if (side->quantity != VALUE) u.x = measured(io, side, u);
      if (!tie.is_absent.x) write_scalar(io, side, io->out, io->out_offset + at.x, u.x);
      if (!tie.is_absent.y)
        write_scalar(io, side, io->out_imag, io->out_imag_offset + at.y + side->imag_offset, u.y);
    } else {
      const bool is_within = !side->samples || (m.x >= 0 && m.x < side->samples);
      pair_t u = (pair_t)(0);
      if (is_within && !tie.is_absent.x) u.x = read_scalar(io, side, io->in, io->in_offset + at.x);
      if (is_within && !tie.is_absent.y)
        u.y = read_scalar(io, side, io->in_imag, io->in_imag_offset + at.y + side->imag_offset);
      u = (pair_t)(u.x * tie.x.x + u.y * tie.x.y, u.x * tie.y.x + u.y * tie.y.y);
      values[lane] = term == 0 ? u : values[lane] + u;
    }
  }
  return terms;
}

typedef struct { __local const line_t* place; uint n, first_slot; } element_t;

// A group's lines as batches, numbered in the order of a side's memory. The elements of a batch lie
// `apart` in one line.
typedef struct { __local const line_t* places; uint length, apart, count, run, per_run, pitch; bool by_lines; } walk_t;

INLINE walk_t walk_of(const io_t* io, __local const line_t* places, uint vectors, uint length, uint batch, bool by_lines) {
  // A multiple of 4 keeps neighbours' elements in whole sectors of memory.
  const uint apart = min(length, (length + 4 * batch - 1) / (4 * batch) * 4), run = by_lines ? vectors : apart;
  const walk_t walk = {places, length, apart, vectors * apart, run, reciprocal(run), io->job->line_pitch, by_lines};
  return walk;
}

// A short line leaves parts of a batch empty, which are skipped.
#define PART 4
#define EACH_ELEMENT(walk, size) \
  UNROLL for (int part = 0; part < (size); part += PART) if (part == 0 || part * (walk)->apart < (walk)->length) \
    UNROLL for (int b = part; b < part + PART && b < (size); ++b)

// Member by member, since Rusticl loses the structs that a loop assigns to an array.
INLINE void find_element(const walk_t* walk, uint i, int b, element_t* e) {
  const uint far = quotient(i, walk->per_run), near = i - far * walk->run;
  const uint vector = walk->by_lines ? near : far, n = walk->by_lines ? far : near;
  e->place = walk->places + vector * LANES;
  e->n = in_batch(n, b * walk->apart, walk->length);
  e->first_slot = vector * walk->pitch;
}

INLINE uint place_of_frequency(const io_t* io, uint k) {
  return ((__global const ushort*)(io->tables + io->job->order_table))[k];
}

INLINE uint place_of_sample(const io_t* io, uint n) {
  JOB divisor_t* length = &io->job->row_length;
  return n + quotient(n, length->reciprocal) * (uint)(io->job->row_pitch - length->value);
}

INLINE uint slot_of(const io_t* io, element_t e, bool stores) {
  return e.first_slot + (stores && !io->job->convolves ? place_of_frequency(io, e.n) : place_of_sample(io, e.n));
}

INLINE long position_of(JOB side_t* side, element_t e, int lane, bool stores) {
  return e.place[lane].position[stores] + e.n * side->position;
}

// A plain side is moved by whole pairs if it is interleaved and holds every position.
INLINE complex_t load(const io_t* io, element_t e, bool by_pairs) {
  JOB side_t* side = io->job->sides;
  __global const real_t* real = io->in + io->in_offset + e.n * side->stride;
  __global const real_t* imag = io->in_imag + io->in_imag_offset + e.n * side->stride + side->imag_offset;
  pair_t values[LANES];
  EACH_LANE {
    const long at = e.place[lane].at[0];
    const bool is_held = position_of(side, e, lane, false) < side->limit;
    values[lane] = by_pairs ? *(__global const pair_t*)(real + at)
                            : (pair_t)(is_held ? real[at] : 0, is_held && side->format != REAL ? imag[at] : 0);
  }
  return join_lanes(values);
}

INLINE void store(const io_t* io, element_t e, bool by_pairs, complex_t v) {
  JOB side_t* side = io->job->sides + 1;
  __global real_t* real = io->out + io->out_offset + e.n * side->stride;
  __global real_t* imag = io->out_imag + io->out_imag_offset + e.n * side->stride + side->imag_offset;
  pair_t values[LANES];
  split_lanes(v, values);
  EACH_LANE {
    const long at = e.place[lane].at[1];
    if (by_pairs) {
      *(__global pair_t*)(real + at) = values[lane];
    } else if (position_of(side, e, lane, true) < side->limit) {
      real[at] = values[lane].x;
      if (side->format != REAL) imag[at] = values[lane].y;
    }
  }
}

INLINE complex_t chirp(const io_t* io, element_t e, bool stores, bool by_table) {
  JOB side_t* side = io->job->sides + stores;
  JOB link_t* link = side->links + side->chirp_link;
  pair_t roots[LANES];
  EACH_LANE {
    // What lies beyond the chirp is padding.
    const ulong n = min(position_of(side, e, lane, stores), link->field[0] - 1);
    roots[lane] = by_table ? io->tables[side->chirp_table + n]
                           : root(io, &link->roots, modulo(n * n, 2 * link->field[1], side->chirp_reciprocal));
  }
  return join_lanes(roots) * spread((pair_t)(1, side->chirp_sign));
}

INLINE complex_t twiddle(const io_t* io, element_t e) {
  pair_t roots[LANES];
  EACH_LANE roots[lane] = root(io, &io->job->split_roots, e.place[lane].frequency * e.n);
  return join_lanes(roots);
}

// What lies between a side and the butterflies: the twiddles of a split, a fine factor, and a real
// signal's spectrum, whose two ends are real.
INLINE void adjust(const io_t* io, const walk_t* walk, const element_t* e, complex_t* v, int count, bool stores) {
  JOB side_t* side = io->job->sides + stores;
  if (side->is_twiddled) EACH_ELEMENT(walk, count) v[b] = cmul_lanes(v[b], twiddle(io, e[b]));
  if (side->has_fine_factor) {
    const pair_t factor = io->tables[side->fine_factor_table];
    EACH_ELEMENT(walk, count) v[b] = v[b] * factor.x + v[b] * factor.y;
  }
  if (side->is_halved) EACH_ELEMENT(walk, count) {
    if (e[b].n == 0 || e[b].n == side->nyquist) v[b].hi = (lane_t)(0);
  }
}

// Unless the signal is packed, it is transformed as a complex one, and its spectrum needs both halves.
INLINE void put(const io_t* io, __local complex_t* tile, element_t e, complex_t v) {
  if (io->job->sides[0].is_halved && !io->job->packs_reals && e.n > 0)
    tile[e.first_slot + place_of_sample(io, io->job->length - e.n)] = conjugate_lanes(v);
  tile[slot_of(io, e, false)] = v;
}

INLINE void move_plainly(const io_t* io, __local complex_t* tile, const walk_t* walk, bool stores) {
  JOB side_t* side = io->job->sides + stores;
  const bool by_pairs = side->format == INTERLEAVED && side->limit == LONG_MAX;
  const complex_t factors = spread(io->tables[side->factor_table + io->inverse]);
  NO_UNROLL FOR_EACH(i, walk->count) {
    element_t e[BATCH];
    complex_t v[BATCH];
    EACH_OF(BATCH) find_element(walk, i, b, e + b);
    if (stores) {
      EACH_ELEMENT(walk, BATCH) v[b] = tile[slot_of(io, e[b], true)];
    } else if (by_pairs) {
      EACH_ELEMENT(walk, BATCH) v[b] = load(io, e[b], true);
    } else {
      EACH_ELEMENT(walk, BATCH) v[b] = load(io, e[b], false);
    }
    if (!stores) EACH_ELEMENT(walk, BATCH) v[b] *= factors;
    if (side->chirp_table >= 0) {
      EACH_ELEMENT(walk, BATCH) v[b] = cmul_lanes(v[b], chirp(io, e[b], stores, true));
    } else if (side->chirp_sign) {
      EACH_ELEMENT(walk, BATCH) v[b] = cmul_lanes(v[b], chirp(io, e[b], stores, false));
    }
    adjust(io, walk, e, v, BATCH, stores);
    if (!stores) {
      EACH_ELEMENT(walk, BATCH) put(io, tile, e[b], v[b]);
    } else if (by_pairs) {
      EACH_ELEMENT(walk, BATCH) store(io, e[b], true, v[b] * factors);
    } else {
      EACH_ELEMENT(walk, BATCH) store(io, e[b], false, v[b] * factors);
    }
  }
}

INLINE void move_linked(const io_t* io, __local complex_t* tile, const walk_t* walk, bool stores) {
  JOB side_t* side = io->job->sides + stores;
  NO_UNROLL FOR_EACH(i, walk->count) {
    element_t e;
    find_element(walk, i, 0, &e);
    complex_t v;
    pair_t values[LANES];
    if (stores) {
      v = tile[slot_of(io, e, true)];
      adjust(io, walk, &e, &v, 1, true);
      if (e.n == side->alias) v += tile[e.first_slot + place_of_frequency(io, side->twin)];
      split_lanes(v, values);
    }
    NO_UNROLL for (int term = 0, terms = 1; term < terms; ++term)
      terms = move_by_links(io, e.place, e.n, term, stores, values);
    if (!stores) {
      v = join_lanes(values);
      adjust(io, walk, &e, &v, 1, false);
      put(io, tile, e, v);
    }
  }
}

// Copies between a side and the tile, where it pads what it loads.
INLINE void stage(const io_t* io, __local complex_t* tile, __local const line_t* places,
                  uint vectors, bool stores) {
  JOB side_t* side = io->job->sides + stores;
  const walk_t walk = walk_of(io, places, vectors, side->length, side->is_plain ? BATCH : 1, side->by_lines);
  // Batches are worth a copy of the code for each side.
  if (!side->is_plain) move_linked(io, tile, &walk, stores);
  else if (BATCH == 1) move_plainly(io, tile, &walk, stores);
  else if (stores) move_plainly(io, tile, &walk, true);
  else move_plainly(io, tile, &walk, false);
  if (stores || side->is_halved) return;
  const uint gap = io->job->length - side->length;
  NO_UNROLL FOR_EACH(i, vectors * gap) {
    const uint vector = quotient(i, reciprocal(gap));
    tile[vector * walk.pitch + place_of_sample(io, side->length + i - vector * gap)] = (complex_t)(0);
  }
}

// The inverse transform that follows is a forward one of the conjugate.
INLINE void multiply_by_spectrum(const io_t* io, __local complex_t* tile,
                                 __local const line_t* places, uint vectors) {
  const walk_t walk = walk_of(io, places, vectors, io->job->length, BATCH, false);
  __global const pair_t* spectrum = io->job->has_chirp ? io->chirp_spectrum : io->spectrum;
  NO_UNROLL FOR_EACH(i, walk.count) {
    uint slots[BATCH];
    complex_t v[BATCH];
    EACH_OF(BATCH) {
      element_t e;
      find_element(&walk, i, b, &e);
      pair_t factors[LANES];
      EACH_LANE factors[lane] = spectrum[e.place[lane].spectrum + e.n * io->job->spectrum_stride];
      slots[b] = e.first_slot + place_of_frequency(io, e.n);
      v[b] = cmul_lanes(tile[slots[b]], join_lanes(factors));
    }
    EACH_OF(BATCH) tile[slots[b]] = conjugate_lanes(v[b]);
  }
}

// Between the transform of a signal's even samples plus i times its odd ones, and its own spectrum.
INLINE void pass_of_reals(const io_t* io, __local complex_t* tile, JOB pass_t* pass, uint count) {
  const bool to_spectrum = io->job->sides[1].is_halved;
  NO_UNROLL FOR_EACH(i, count) {
    uint vector = i;
    const uint k = take_digit(&vector, &pass->span), mirror = io->job->length - k;
    __local complex_t* line = tile + vector * (uint)io->job->line_pitch;
    const uint low = to_spectrum ? place_of_frequency(io, k) : place_of_sample(io, k);
    const uint high = to_spectrum ? place_of_frequency(io, mirror) : place_of_sample(io, mirror);
    const complex_t a = line[low], b = conjugate_lanes(line[to_spectrum && k == 0 ? low : high]);
    const complex_t even = a + b, odd = cmul_lanes(a - b, spread(io->tables[pass->twiddles + k]));
    const real_t share = to_spectrum ? 0.5f : 1;
    line[high] = conjugate_lanes(even - odd) * share;
    line[low] = (even + odd) * share;
  }
}

// Takes a group's lines from load to store. Spare lanes repeat the last line. A convolution runs
// the passes a second time, from the last to the first, which brings the order back.
BODY void transform(const io_t* io, __local complex_t* tile, __local line_t* places, count_t group) {
  JOB job_t* job = io->job;
  const count_t first = group * job->group_lines;
  const uint lines = min(io->members * job->member_lines - first, (count_t)job->group_lines);
  const uint vectors = (lines + LANES - 1) / LANES;
  NO_UNROLL FOR_EACH(line, vectors * LANES) locate(io, first + min(line, lines - 1), places + line);

  // One loop, so that a compiler sees one copy of each part.
  const int count = job->pass_count, last = job->convolves ? 2 * count + 1 : count;
  NO_UNROLL for (int i = -1; i <= last; ++i) {
    wait_for_group();
    if (i < 0 || i == last) {
      stage(io, tile, places, vectors, i == last);
    } else if (i == count) {
      multiply_by_spectrum(io, tile, places, vectors);
    } else {
      JOB pass_t* pass = job->passes + (i < count ? i : 2 * count - i);
      if (pass->radix == 1) pass_of_reals(io, tile, pass, vectors * pass->butterflies);
      else run_pass(io, tile, pass, vectors * pass->butterflies, i > count);
    }
  }
}
