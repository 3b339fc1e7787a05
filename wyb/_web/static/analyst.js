// Asking about every position of the game: the best lines of the one on the board, and a review of all.

import { ask } from "./api.js";

export class Analyst {
  /** By ply. There are holes until the server has answered. */
  found = { analysis: [], review: [] };

  #game;
  #asked = { moves: [] };
  #wanted = [];
  #working = false;
  #onAnswer;
  #onError;

  constructor(game, onAnswer, onError) {
    [this.#game, this.#onAnswer, this.#onError] = [game, onAnswer, onError];
  }

  /** Forget what no longer belongs to the game, and ask for the [route, ply] pairs that it lacks. */
  follow(agent, wanted) {
    const [{ start, moves }, old] = [this.#game, this.#asked];
    const parting = old.moves.findIndex((move, ply) => move !== moves[ply]);
    const same = agent === old.agent && start === old.start;
    if (!same || parting >= 0) {
      const kept = (answers) => answers.slice(0, same ? parting + 1 : 0);
      this.found = { analysis: kept(this.found.analysis), review: kept(this.found.review) };
    }
    [this.#asked, this.#wanted] = [{ agent, start, moves }, wanted];
    if (!this.#working) this.#work();
  }

  async #work() {
    this.#working = true;
    const lacking = () => this.#wanted.find(([route, ply]) => !this.found[route][ply]);
    for (let next; (next = lacking()); ) {
      const [[route, ply], { found }, { agent, start, moves }] = [next, this, this.#asked];
      const query = { ...start, moves: moves.slice(0, ply), agent };
      const answer = await ask(route, query).catch((error) => error);
      if (found !== this.found) continue;
      if (answer instanceof Error) {
        this.#onError(answer);
        break;
      }
      found[route][ply] = answer;
      this.#onAnswer();
    }
    this.#working = false;
  }
}
