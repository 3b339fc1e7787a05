// The game that is being played or replayed. It lives here: the server keeps none.

import { ask } from "./api.js";
import { sleep } from "./dom.js";

const AGENT_PACE_MS = 350; // so that quick agents and replays can be followed

export class Game {
  /** {game, options, seed} or {game, record}: where the game starts. */
  start = null;
  moves = [];
  /** How many of the moves the board shows. */
  cursor = 0;
  /** The server's description of the position at the cursor. */
  position = null;
  /** For each side, {agent, strength}. A person has the agent "". */
  players = [];
  /** The recorded game, for as long as the moves are its own. */
  record = null;
  /** Whether play goes on by itself. It always waits for a person who is playing an agent. */
  running = true;
  /** "loading", "thinking" or null. */
  busy = null;

  #work = new AbortController();
  #onChange;
  #onError;

  constructor(onChange, onError) {
    this.#onChange = onChange;
    this.#onError = onError;
  }

  get atEnd() {
    return this.cursor === this.moves.length;
  }

  get personToMove() {
    return this.busy !== "loading" && !this.position.winner && this.#isPerson(this.position.side);
  }

  get hasAgent() {
    return this.players.some((player) => player.agent);
  }

  get #hasPerson() {
    return this.players.some((player) => !player.agent);
  }

  /** Whether Play has a move to make or to replay. */
  get canRun() {
    const waits = this.#isPerson(this.position.side) && (this.hasAgent || this.atEnd);
    return !this.position.winner && !waits;
  }

  /** The ply to which Undo returns: a person's last move, or with no person, the last move. */
  get #undoPly() {
    return this.position.movers.findLastIndex((side) => !this.#hasPerson || this.#isPerson(side));
  }

  /** All that `begin` needs to bring it back. */
  get snapshot() {
    const { start, players, moves, cursor, record, running } = this;
    return { start, players, moves, cursor, record, running, winner: this.atEnd && this.position.winner };
  }

  query(ply) {
    return { ...this.start, moves: this.moves.slice(0, ply) };
  }

  begin({ start, players, moves = [], cursor = 0, record = null, running = true }) {
    const resumes = cursor === moves.length && players.some((player) => !player.agent);
    return this.#change({ start, players, moves, cursor, record, running: running || resumes });
  }

  /** Playing from an earlier position drops the later moves. Between people, repeating one keeps them. */
  play(move) {
    const cursor = this.cursor + 1;
    if (move === this.moves[this.cursor] && !this.hasAgent) return this.goTo(cursor);
    const moves = [...this.moves.slice(0, this.cursor), move];
    return this.#change({ moves, cursor, record: null, running: true });
  }

  /** Only the end of a game can be taken back, so looking back is always safe. */
  get canUndo() {
    return this.atEnd && !this.record && this.busy !== "loading" && this.#undoPly >= 0;
  }

  undo() {
    if (!this.canUndo) return;
    const cursor = this.#undoPly;
    return this.#change({ moves: this.moves.slice(0, cursor), cursor, running: this.#hasPerson });
  }

  goTo(ply) {
    const cursor = Math.max(0, Math.min(ply, this.moves.length));
    return this.#change({ cursor, running: cursor === this.moves.length && this.#hasPerson });
  }

  setRunning(running) {
    return this.#change({ running });
  }

  setPlayers(players) {
    const resumes = this.atEnd && players.some((player) => !player.agent);
    return this.#change({ players, running: this.running || resumes });
  }

  /** Leave a record, and go on from the position shown. */
  playOn(players) {
    const moves = this.moves.slice(0, this.cursor);
    return this.#change({ players, moves, record: null, running: true });
  }

  #isPerson(side) {
    return !this.players[side].agent;
  }

  /** Each change abandons the work that the one before it began. */
  async #change(changes) {
    this.#work.abort();
    this.#work = new AbortController();
    const { signal } = this.#work;
    try {
      for (let next = changes; next; next = await this.#nextStep(signal)) {
        await this.#show(next, signal);
      }
    } catch (error) {
      if (signal.aborted) return;
      Object.assign(this, { busy: null, running: false, cursor: this.position?.movers.length });
      this.#onError(error);
    }
  }

  /** Nothing but the cursor changes until the server has accepted the new position. */
  async #show(changes, signal) {
    const { start, moves, cursor } = { ...this, ...changes };
    this.busy = "loading";
    if (start === this.start && moves === this.moves) this.cursor = cursor; // quick steps add up
    const unmoved = start === this.start && cursor === this.position.movers.length;
    const query = { ...start, moves: moves.slice(0, cursor) };
    const position = unmoved ? this.position : await ask("position", query, signal);
    signal.throwIfAborted();
    Object.assign(this, changes, { position, busy: null });
    if (this.running && this.atEnd && this.canRun) this.busy = "thinking";
    this.#onChange();
  }

  async #nextStep(signal) {
    if (!this.running || !this.canRun) return null;
    const query = { ...this.query(this.cursor), ...this.players[this.position.side] };
    const thought = this.atEnd ? ask("move", query, signal) : null;
    const [answer] = await Promise.all([thought, sleep(AGENT_PACE_MS)]);
    signal.throwIfAborted();
    const moves = answer ? [...this.moves, answer.move] : this.moves;
    return { moves, cursor: this.cursor + 1 };
  }
}
