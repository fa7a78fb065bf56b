#pragma once

// The plan of a transform over several ranks, as plain data. Every rank works out the same one.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "runtime/stages/decomposition.hpp"

namespace fftsmith::stages {

/// What one rank has of an array.
struct Share {
  /// At most one, except where a range of a line that is split begins or ends within a row.
  std::vector<Box> boxes{};
  Strides strides{};
  /// The index that the strides give to its first element.
  std::size_t first = 0;

  [[nodiscard]] std::size_t size() const;
  /// In elements, from the start of its memory.
  [[nodiscard]] std::size_t offset(const Shape& position) const;

  bool operator==(const Share&) const = default;
};

struct Array {
  Form form;
  /// Of the dimensions in each rank's memory, slowest first.
  Dims order;
  std::vector<Share> shares{};

  [[nodiscard]] std::size_t bytes(std::size_t rank) const {
    return shares[rank].size() * form.element_bytes;
  }
};

/// A stage from `source` to `result`, an exchange from there to `target`, or both. These index the
/// arrays, and are equal where there is nothing to do.
struct Step {
  std::optional<Stage> stage{};
  std::size_t source = 0;
  std::size_t result = 0;
  std::size_t target = 0;
  /// The stage runs in pieces along this dimension, and each is sent while the next is computed.
  /// Its scratch is then that of one piece.
  std::size_t cut_dim = 0;
  std::size_t pieces = 1;
};

/// A box on its way between two ranks.
struct Message {
  std::size_t piece;
  std::size_t sender;
  std::size_t receiver;
  Box box;
};

/// Where a rank keeps each array.
struct Homes {
  enum Home : std::size_t { input, output, first_work };
  /// In place, `input` is never named.
  std::vector<std::size_t> of_array{};
  std::array<std::size_t, 3> work_bytes{};

  [[nodiscard]] std::size_t all_work_bytes() const;
};

struct Limits {
  /// A piece is worth its launch and its messages from this size on.
  std::size_t piece_bytes = std::size_t{4} << 20;
  /// Only the last one's messages overlap nothing, so more would gain little.
  std::size_t pieces = 8;
  /// MPI counts in an int.
  std::size_t message_bytes = std::size_t{1} << 30;
};

/// Where kernels work in the host's memory, a small piece is still in the cache when it is sent.
inline constexpr Limits cached_limits{.piece_bytes = std::size_t{1} << 20, .pieces = 256};

class Distribution {
 public:
  /// Takes each rank's boxes, which lack the batch. `wire` is the type that is exchanged between
  /// stages. Throws an Error that names what is wrong with any of them.
  Distribution(const Transform& whole, const std::vector<Box>& inputs,
               const std::vector<Box>& outputs, std::optional<Scalar> wire = {},
               Limits limits = {});

  /// Of a rank's share of a step's result. There may be fewer than Step::pieces.
  [[nodiscard]] std::vector<Box> pieces(const Step& step, std::size_t rank) const;
  /// Those between two ranks, in the order in which both must post them.
  [[nodiscard]] std::vector<Message> messages(const Step& step, std::size_t sender,
                                              std::size_t receiver) const;
  /// Those that need the least memory beside the caller's.
  [[nodiscard]] Homes homes(std::size_t rank) const;
  /// The steps in words, with the figures of rank 0.
  [[nodiscard]] std::string text() const;

  Decomposition decomposition;
  /// From the caller's input to the caller's output.
  std::vector<Array> arrays;
  std::vector<Step> steps;

 private:
  void add_exchange(Array target);
  void add_stage(const Stage& stage, const std::vector<Box>& boxes, const Dims& result_order);
  void cut_into_pieces(Step& step) const;
  void search_homes(std::size_t rank, Homes partial, std::optional<Homes>& best) const;

  Limits limits_;
};

}  // namespace fftsmith::stages
