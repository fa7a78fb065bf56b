// A CPU passes vectors that are wider than its registers in parts, which is no cause for a warning.
#ifdef __x86_64__
#pragma clang diagnostic ignored "-Wpsabi"
#endif
