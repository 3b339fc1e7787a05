// Where the game stands: the headline, the list of moves, and which controls can be used.

import { byId, capitalised, element } from "./dom.js";

export function showProgress(game, offer) {
  const { position, record, atEnd } = game;
  byId("status").textContent = headline(game, offer.sides.map(capitalised));
  byId("note").textContent = (atEnd && record?.ending) || position.note;
  byId("board").dataset.ply = game.cursor;
  const canRun = !atEnd || (game.hasAgent && !position.winner);
  byId("run").textContent = canRun && game.running ? "Pause" : "Play";
  const usable = {
    undo: game.undoPly >= 0,
    hint: !position.winner,
    first: game.cursor > 0,
    back: game.cursor > 0,
    run: canRun && !(atEnd && game.personToMove),
    forward: !atEnd,
    latest: !atEnd,
  };
  // Unlike `disabled`, this lets a button keep the keyboard's focus.
  for (const [id, on] of Object.entries(usable)) byId(id).ariaDisabled = !on;
  listMoves(game);
}

export function say(text, isError = false) {
  byId("message").textContent = text;
  byId("message").classList.toggle("error", isError);
}

function headline(game, sides) {
  const { position, record, atEnd } = game;
  const winner = (atEnd && record?.winner) || position.winner;
  if (winner) return winner === "draw" ? "A draw" : `${capitalised(winner)} wins`;
  const mover = sides[position.side];
  if (game.busy === "thinking") return `${mover} is thinking…`;
  if (!atEnd) return `${mover} to move (ply ${game.cursor} of ${game.moves.length})`;
  return game.personToMove ? `${mover} to move` : `${mover} to move (paused)`;
}

function listMoves(game) {
  const list = byId("moves");
  const hadFocus = list.contains(document.activeElement);
  const buttons = game.moves.map((move, ply) => {
    const current = ply + 1 === game.cursor;
    const onclick = () => game.goTo(ply + 1);
    return element("button", { onclick, ariaCurrent: current, tabIndex: current ? 0 : -1 }, move);
  });
  list.replaceChildren(...buttons.map((button) => element("li", {}, button)));
  const current = buttons[game.cursor - 1];
  list.scrollTop = current ? current.offsetTop - current.offsetHeight : 0;
  if (hadFocus) current?.focus({ preventScroll: true });
}
