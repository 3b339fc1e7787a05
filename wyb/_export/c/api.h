double wyb_evaluate(const long *state);
void wyb_new_game(void);
int wyb_play(const char *move);
const char *wyb_think(double seconds);
const char *wyb_move(int number);
int wyb_side(void);
int wyb_outcome(void);
const long *wyb_state(void);
void wyb_set_up(const long *state);
