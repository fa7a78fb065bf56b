/* The release of clFFT whose interface fftsmith's drop-in library provides. */
#pragma once

#define clfftVersionMajor 2
#define clfftVersionMinor 12
#define clfftVersionPatch 2
