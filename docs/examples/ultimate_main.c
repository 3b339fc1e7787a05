/* CodinGame's loop for Ultimate tic-tac-toe. The first turn may take 1 s, and the others 0.1 s. */
#include <stdio.h>

int main(void) {
    char move[32];
    int row, column, count;
    for (double seconds = 0.8; scanf("%d %d %d", &row, &column, &count) == 3; seconds = 0.09) {
        while (count-- && scanf("%*d %*d") != EOF) {} /* the legal moves, which the engine knows */
        if (row >= 0) {
            sprintf(move, "%d,%d", row, column);
            wyb_play(move);
        }
        const char *best = wyb_think(seconds);
        printf("%c %c\n", best[0], best[2]);
        fflush(stdout);
        wyb_play(best);
    }
    return 0;
}
