#include "runtime/mpi/exchange.hpp"

#include <span>

namespace fftsmith::mpi {
namespace {

/// Messages between two ranks do not overtake each other, so their order tells them apart.
constexpr int tag = 0;

std::shared_ptr<MPI_Datatype> datatype_of(std::size_t run_bytes,
                                          std::span<const Runs::Loop> loops) {
  MPI_Datatype type{};
  MPI_Type_contiguous(static_cast<int>(run_bytes), MPI_BYTE, &type);
  for (const Runs::Loop& loop : loops) {
    MPI_Datatype inner = type;
    MPI_Type_create_hvector(static_cast<int>(loop.count), 1, loop.source_stride, inner, &type);
    MPI_Type_free(&inner);
  }
  MPI_Type_commit(&type);
  return owning(type, MPI_Type_free);
}

}  // namespace

Exchange::Exchange(const stages::Distribution& distribution, const stages::Step& step,
                   const Backend& backend, MPI_Comm communicator)
    : backend_(backend), communicator_(communicator), rank_(rank_in(communicator)) {
  const stages::Array& source = distribution.arrays[step.result];
  const stages::Array& target = distribution.arrays[step.target];
  const stages::Share& from = source.shares[rank_];
  const stages::Share& to = target.shares[rank_];
  const std::size_t element = source.form.element_bytes;
  for (const stages::Message& message : distribution.messages(step, rank_, rank_)) {
    const stages::Box& box = message.box;
    copies_.push_back({message.piece, from.offset(box.origin) * element,
                       to.offset(box.origin) * element,
                       Runs(box.shape, source.order, from.strides, to.strides, element)});
  }
  // Each starts with its neighbour, so that not all send to one rank at once.
  const std::size_t ranks = size_of(communicator);
  for (std::size_t distance = 1; distance < ranks; ++distance) {
    for (const auto& message : distribution.messages(step, rank_, (rank_ + distance) % ranks))
      sends_.push_back(transfer_of(message, source, source.order));
    for (const auto& message :
         distribution.messages(step, (rank_ + ranks - distance) % ranks, rank_))
      receives_.push_back(transfer_of(message, target, source.order));
  }
  // A run must not fail between two messages.
  requests_.reserve(sends_.size() + receives_.size());
}

Exchange::Transfer Exchange::transfer_of(const stages::Message& message, const stages::Array& array,
                                         const stages::Dims& order) {
  const stages::Share& share = array.shares[rank_];
  const stages::Box& box = message.box;
  const std::size_t element = array.form.element_bytes;
  Transfer transfer{
      message.piece, static_cast<int>(message.sender == rank_ ? message.receiver : message.sender),
      share.offset(box.origin) * element,
      Runs(box.shape, order, share.strides, stages::packed_strides(box.shape, order), element)};
  const Runs& packing = transfer.packing;
  if (backend_.goes_straight(packing)) {
    transfer.type = datatype_of(packing.run_bytes, packing.loops);
  } else {
    transfer.type = datatype_of(packing.bytes(), {});
    transfer.staging_offset = staging_bytes_;
    staging_bytes_ += packing.bytes();
  }
  return transfer;
}

void Exchange::begin(const std::byte* source, std::byte* target, std::byte* staging) {
  source_ = source;
  target_ = target;
  staging_ = staging;
  for (const Transfer& transfer : receives_) {
    MPI_Irecv(
        transfer.staging_offset ? staging + *transfer.staging_offset : target + transfer.offset, 1,
        *transfer.type, transfer.peer, tag, communicator_, &requests_.emplace_back());
  }
}

void Exchange::send(std::size_t piece, FirstFailure& failure) {
  failure.attempt([&] {
    for (const Transfer& transfer : sends_) {
      if (transfer.piece == piece && transfer.staging_offset)
        backend_.copy(transfer.packing, source_ + transfer.offset,
                      staging_ + *transfer.staging_offset);
    }
    backend_.finish();
  });
  for (const Transfer& transfer : sends_) {
    if (transfer.piece != piece) continue;
    MPI_Isend(
        transfer.staging_offset ? staging_ + *transfer.staging_offset : source_ + transfer.offset,
        1, *transfer.type, transfer.peer, tag, communicator_, &requests_.emplace_back());
  }
  failure.attempt([&] {
    for (const Copy& copy : copies_) {
      if (copy.piece == piece)
        backend_.copy(copy.runs, source_ + copy.source_offset, target_ + copy.target_offset);
    }
  });
  int are_done = 0;
  MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &are_done, MPI_STATUSES_IGNORE);
}

void Exchange::finish(FirstFailure& failure) {
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
  failure.attempt([&] {
    for (const Transfer& transfer : receives_) {
      if (!transfer.staging_offset) continue;
      backend_.copy(transfer.packing.reversed(), staging_ + *transfer.staging_offset,
                    target_ + transfer.offset);
    }
    backend_.finish();
  });
}

}  // namespace fftsmith::mpi
