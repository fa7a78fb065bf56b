#ifndef FFTSMITH_EXPORT_H
#define FFTSMITH_EXPORT_H

/* FFTSMITH_API marks what a shared library exports, and FFTSMITH_HIDDEN a nested type that would
 * else be exported with its class. */
#ifndef _WIN32
#define FFTSMITH_API __attribute__((visibility("default")))
#define FFTSMITH_HIDDEN __attribute__((visibility("hidden")))
#else
#define FFTSMITH_HIDDEN
/* Clients need no dllimport, since no variable is exported. */
#ifdef FFTSMITH_BUILDING_LIBRARY
#define FFTSMITH_API __declspec(dllexport)
#else
#define FFTSMITH_API
#endif
#endif

#endif
