#include <stdio.h>

static void wyb_complain(long site, long line) {
    fprintf(stderr, "wyb: your code fails, or needs Python, at its line %ld\n", line);
}
