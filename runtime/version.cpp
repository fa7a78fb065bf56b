#include "fftsmith/version.h"

const char* fftsmith_version() { return FFTSMITH_VERSION_TEXT; }
