/* The version that clFFT gives under the names of clAmdFft, its predecessor. */
#pragma once

#define clAmdFftVersionMajor 2
#define clAmdFftVersionMinor 0
#define clAmdFftVersionPatch 0
