// The tuner's inputs, and its digest of an output. Each work-item takes `each` of `count` things:
// the first at its number times `item_step`, and the others `step` apart.

ulong mix(ulong bits) {
  bits = (bits + 1) * 0x9E3779B97F4A7C15UL;
  bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93UL;
  return bits ^ (bits >> 32);
}

// Random words, but for the bits outside `random`, which are those of `fixed`.
__kernel void fill(long count, long each, long item_step, long step, __global ulong* words,
                   ulong seed, ulong random, ulong fixed) {
  long i = get_global_id(0) * item_step;
  for (; each > 0 && i < count; --each, i += step) words[i] = (mix(seed + i) & random) | fixed;
}

// Sums of an array's numbers with random signs. Such a sum changes as much as its terms do, so two
// outputs can be compared without keeping either. `dims` holds lengths and strides, fastest first.
__kernel void digest(long count, long each, long item_step, long step,
                     __global const stored_t* numbers, long origin, __global const long* dims,
                     int rank, __global sum_t* sums) {
  sum_t sum = 0;
  long i = get_global_id(0) * item_step;
  for (; each > 0 && i < count; --each, i += step) {
    long place = origin, rest = i;
    for (int dim = 0; dim < rank - 1; ++dim) {
      place += rest % dims[2 * dim] * dims[2 * dim + 1];
      rest /= dims[2 * dim];
    }
    const sum_t value = value_of(numbers[place + rest * dims[2 * rank - 1]]);
    sum += mix(i) >> 63 ? value : -value;
  }
  sums[get_global_id(0)] = sum;
}
