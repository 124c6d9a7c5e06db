// What the example programs share.

#ifndef GLUE_H
#define GLUE_H

#include <motes.h>

#include "host.h"

// Ends the program with Motes' message, if a call has failed.
void check(MotesResult result);

// Has Motes take its memory from the host's allocator.
MotesAllocator host_allocator(Host *host);

#endif
