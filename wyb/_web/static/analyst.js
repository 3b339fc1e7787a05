// Asking for the analysis of every position of the game, the one on the board first.

import { ask } from "./api.js";

export class Analyst {
  /** By ply. There are holes until the server has answered. */
  opinions = [];

  #game;
  #judge = null;
  #start = null;
  #moves = [];
  #isWanted = () => false;
  #working = false;
  #generation = 0;
  #onOpinion;
  #onError;

  constructor(game, onOpinion, onError) {
    this.#game = game;
    this.#onOpinion = onOpinion;
    this.#onError = onError;
  }

  /** Forget the opinions that no longer belong to the game, and ask for those it lacks. */
  follow(judge, isWanted) {
    const { start, moves } = this.#game;
    const parting = this.#moves.findIndex((move, ply) => move !== moves[ply]);
    const same = judge === this.#judge && start === this.#start;
    if (!same || parting >= 0) {
      this.opinions = same ? this.opinions.slice(0, parting + 1) : [];
      this.#generation += 1;
    }
    [this.#judge, this.#start, this.#moves] = [judge, start, moves];
    this.#isWanted = isWanted;
    if (!this.#working) this.#work();
  }

  async #work() {
    this.#working = true;
    for (let ply = this.#mostWanted(); ply !== undefined; ply = this.#mostWanted()) {
      const generation = this.#generation;
      const query = { ...this.#game.query(ply), agent: this.#judge };
      const opinion = await ask("analysis", query).catch((error) => error);
      if (generation !== this.#generation) continue;
      if (opinion instanceof Error) {
        this.#onError(opinion);
        break;
      }
      this.opinions[ply] = opinion;
      this.#onOpinion();
    }
    this.#working = false;
  }

  #mostWanted() {
    const plies = [this.#game.cursor, ...Array(this.#moves.length + 1).keys()];
    return plies.find((ply) => !this.opinions[ply] && this.#isWanted(ply));
  }
}
