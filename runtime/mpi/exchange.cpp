#include "runtime/mpi/exchange.hpp"

#include <cstring>

#include "runtime/mpi/together.hpp"

namespace fftsmith::mpi {
namespace {

/// Messages between two ranks do not overtake each other, so their order tells them apart.
constexpr int tag = 0;

}  // namespace

Exchange::Exchange(const stages::Distribution& distribution, const stages::Step& step,
                   MPI_Comm communicator)
    : communicator_(communicator) {
  const std::size_t rank = rank_in(communicator);
  const std::size_t ranks = size_of(communicator);
  const auto add = [&](std::vector<Transfer>& list, std::size_t sender, std::size_t receiver) {
    for (const stages::Message& message : distribution.messages(step, sender, receiver)) {
      list.push_back(transfer_of(message, distribution.arrays[step.result],
                                 distribution.arrays[step.target], rank));
    }
  };
  add(copies_, rank, rank);
  // Each starts with its neighbour, so that not all send to one rank at once.
  for (std::size_t distance = 1; distance < ranks; ++distance) {
    add(sends_, rank, (rank + distance) % ranks);
    add(receives_, (rank + ranks - distance) % ranks, rank);
  }
  // A run must not fail between two messages.
  requests_.reserve(sends_.size() + receives_.size());
}

Exchange::Transfer Exchange::transfer_of(const stages::Message& message,
                                         const stages::Array& source, const stages::Array& target,
                                         std::size_t rank) {
  const stages::Share& from = source.shares[message.sender];
  const stages::Share& to = target.shares[message.receiver];
  const std::size_t element = source.form.element_bytes;
  const bool is_sent = message.sender == rank;
  Transfer transfer{message.piece, static_cast<int>(is_sent ? message.receiver : message.sender),
                    from.offset(message.box.origin) * element,
                    to.offset(message.box.origin) * element, element};
  for (const std::size_t dim : stages::Dims(source.order.rbegin(), source.order.rend())) {
    const auto unit = static_cast<std::ptrdiff_t>(element);
    const Loop loop{message.box.shape[dim], from.strides[dim] * unit, to.strides[dim] * unit};
    const auto run = static_cast<std::ptrdiff_t>(transfer.run_bytes);
    if (transfer.loops.empty() && loop.source_stride == run && loop.target_stride == run) {
      transfer.run_bytes *= loop.count;
    } else if (loop.count > 1) {
      transfer.loops.push_back(loop);
    }
  }
  if (message.sender != message.receiver)
    transfer.type = type_of(transfer, is_sent ? &Loop::source_stride : &Loop::target_stride);
  return transfer;
}

std::shared_ptr<MPI_Datatype> Exchange::type_of(const Transfer& transfer,
                                                std::ptrdiff_t Loop::*stride) {
  MPI_Datatype type{};
  MPI_Type_contiguous(static_cast<int>(transfer.run_bytes), MPI_BYTE, &type);
  for (const Loop& loop : transfer.loops) {
    MPI_Datatype inner = type;
    MPI_Type_create_hvector(static_cast<int>(loop.count), 1, loop.*stride, inner, &type);
    MPI_Type_free(&inner);
  }
  MPI_Type_commit(&type);
  return owning(type, MPI_Type_free);
}

// NOLINTNEXTLINE(misc-no-recursion): once for each loop.
void Exchange::copy(const Transfer& transfer, std::size_t loops, const std::byte* from,
                    std::byte* to) {
  if (loops == 0) {
    std::memcpy(to, from, transfer.run_bytes);
    return;
  }
  const Loop& loop = transfer.loops[loops - 1];
  for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(loop.count); ++i)
    copy(transfer, loops - 1, from + i * loop.source_stride, to + i * loop.target_stride);
}

void Exchange::begin(const std::byte* source, std::byte* target) {
  source_ = source;
  target_ = target;
  for (const Transfer& transfer : receives_) {
    MPI_Irecv(target + transfer.target_offset, 1, *transfer.type, transfer.peer, tag, communicator_,
              &requests_.emplace_back());
  }
}

void Exchange::send(std::size_t piece) {
  for (const Transfer& transfer : sends_) {
    if (transfer.piece != piece) continue;
    MPI_Isend(source_ + transfer.source_offset, 1, *transfer.type, transfer.peer, tag,
              communicator_, &requests_.emplace_back());
  }
  for (const Transfer& transfer : copies_) {
    if (transfer.piece != piece) continue;
    copy(transfer, transfer.loops.size(), source_ + transfer.source_offset,
         target_ + transfer.target_offset);
  }
  int are_done = 0;
  MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &are_done, MPI_STATUSES_IGNORE);
}

void Exchange::finish() {
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
}

}  // namespace fftsmith::mpi
