#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <sys/mman.h>
#include <time.h>

static double wyb_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}
static void wyb_advise(char *start, long size) {
#ifdef MADV_HUGEPAGE
    if (size > 1 << 22) madvise(start + (-(long)start & 4095), size - 4096, MADV_HUGEPAGE);
#endif
}
