/* UGI, and UCI, which differs only in a few words. */
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char input[1000000], line[1000000], played[1000000];
static long filled, has_ended, is_known = 1;

/* The length of the next line with its end, or 0 if none comes within so many milliseconds. */
static long next_line(int patience) {
    struct pollfd waiting = {0, POLLIN, 0};
    char *end;
    while (!(end = (char *)memchr(input, '\n', filled)) && !has_ended && poll(&waiting, 1, patience) > 0) {
        long more = read(0, input + filled, sizeof input - 2 - filled);
        if (more > 0) filled += more;
        else has_ended = 1, input[filled++] = '\n';
    }
    return end ? end + 1 - input : 0;
}
static void drop(long length) { memmove(input, input + length, filled -= length); }
static int begins(const char *text, const char *word) {
    text += strspn(text, " \t");
    return !strncmp(text, word, strlen(word)) && (unsigned char)text[strlen(word)] <= ' ';
}
static int is_endless;
static int stops(void) {
    long length;
    while ((length = next_line(0)) && (begins(input, "isready") || begins(input, ""))) {
        if (!begins(input, "")) puts("readyok");
        drop(length);
    }
    return length ? is_endless || begins(input, "stop") || begins(input, "quit") : is_endless && has_ended;
}
static double told(const char *name, double unit, double otherwise) {
    const char *at = strstr(line, name);
    return at ? fmin(fmax(atof(at + strlen(name)), 0), 1e15) * unit : otherwise;
}

/* Only the moves that are new are played. */
static void position(void) {
    char *rest = strstr(line, " moves ");
    if (!rest || !is_known || !strstr(played, " moves ") || !begins(line, played)) wyb_set_up(0), rest = rest ? rest + 6 : line + strlen(line);
    else rest = line + strlen(played);
    strcpy(played, line);
    if (!(is_known = begins(line + 8, "startpos"))) puts("info string error: this engine reads no boards: send startpos and moves");
    for (char *word = strtok(rest, " "); word && is_known; word = strtok(0, " "))
        if (!(is_known = wyb_play(word))) printf("info string error: the illegal move '%.40s'\n", word);
}
static void go(void) {
    int is_first = wyb_side() == WYB_FIRST, is_white = wyb_side() == WYB_WHITE;
    double started = wyb_now(), depth = told(" depth ", 1, told(" mate ", 2, 0));
    double clock = told(is_first ? " p1time " : " p2time ", 1e-3, told(is_white ? " wtime " : " btime ", 1e-3, INFINITY));
    double increment = told(is_first ? " p1inc " : " p2inc ", 1e-3, told(is_white ? " winc " : " binc ", 1e-3, 0));
    is_endless = strstr(line, " infinite") != 0;
    const char *move = is_known ? wyb_go(depth, told(" nodes ", 1, 0), told(" movetime ", 1e-3, INFINITY), clock, increment, told(" movestogo ", 1, 0), is_endless) : 0;
    const long *found = wyb_report(), plies = found[3];
    double seconds = wyb_now() - started + 1e-9;
    if (move && found[0])
        printf("info depth %ld score %s %ld nodes %ld time %.0f nps %.0f pv %s\n", found[0], plies ? "mate" : "cp", plies ? (plies + (plies > 0)) >> 1 : found[2], found[1], 1000 * seconds, found[1] / seconds, move);
    while (is_endless && !stops()) next_line(-1);
    printf("bestmove %s\n", move ? move : "(none)");
}
static const char *response(void) {
    int outcome = wyb_outcome();
    if (strstr(line, "p1turn")) return wyb_side() == WYB_FIRST ? "true" : "false";
    if (strstr(line, "gameover")) return outcome < 0 ? "false" : "true";
    return outcome < 0 ? "none" : outcome == 2 ? "draw" : outcome == WYB_FIRST ? "p1win" : "p2win";
}

int main(void) {
    setvbuf(stdout, 0, _IOLBF, BUFSIZ);
    wyb_stops = stops;
    for (long length; (length = next_line(-1)) || !has_ended; ) {
        long used = 0;
        for (long at = 0; at < length; at++)
            if ((unsigned char)input[at] > ' ') line[used++] = input[at];
            else if (used && line[used - 1] != ' ') line[used++] = ' ';
        line[used - (used > 0)] = 0;
        drop(length);
        if (begins(line, "ugi") || begins(line, "uci")) printf("id name wyb %s\nid author wyb's authors\n%.3sok\n", WYB_VERSION, line);
        else if (begins(line, "isready")) puts("readyok");
        else if (begins(line, "uginewgame") || begins(line, "ucinewgame")) wyb_new_game(), *played = 0, is_known = 1;
        else if (begins(line, "position")) position();
        else if (begins(line, "go")) go();
        else if (begins(line, "query")) printf("response %s\n", response());
        else if (begins(line, "quit")) break;
        else if (*line && !begins(line, "stop")) puts("info string error: unknown command");
    }
    return 0;
}
