#pragma once

#include <mpi.h>

#include <cstddef>
#include <functional>
#include <string>

namespace fftsmith::mpi {

/// Throws unless MPI is running and the communicator is one that a plan can have.
void check_communicator(MPI_Comm communicator);

std::size_t rank_in(MPI_Comm communicator);
std::size_t size_of(MPI_Comm communicator);

/// Collective. Returns the text of rank `root`.
std::string broadcast(MPI_Comm communicator, std::string text, int root = 0);

/// Collective. Runs `work`, which must not communicate. If it throws on any rank, every rank throws
/// the Error of the first that failed.
void together(MPI_Comm communicator, const std::function<void()>& work);

}  // namespace fftsmith::mpi
