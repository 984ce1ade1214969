#ifndef SUMTRACE_PORTER_H
#define SUMTRACE_PORTER_H

#include "base.h"

/* Stems a lowercase word in place and returns its length, which never grows. `perl` picks the dialect. */
size_t porter_stem(u8 *letters, size_t length, int perl);

#endif
