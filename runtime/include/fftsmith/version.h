#ifndef FFTSMITH_VERSION_H
#define FFTSMITH_VERSION_H

#include "fftsmith/export.h"

/* The release that these headers belong to. The build reads it from here. */
#define FFTSMITH_VERSION_MAJOR 0
#define FFTSMITH_VERSION_MINOR 2
#define FFTSMITH_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif

/* That of the library that is loaded, as "0.2.0". */
FFTSMITH_API const char* fftsmith_version(void);

#ifdef __cplusplus
}
#endif

#endif
