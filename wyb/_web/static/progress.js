// Where the game stands: the headline, the list of moves, and which controls can be used.

import { byId, capitalised, element, swatch } from "./dom.js";

export function showProgress(game, offer) {
  const { position, record, atEnd } = game;
  byId("status").textContent = headline(game, offer);
  const isDealt = game.cursor < record?.opening;
  const notes = [isDealt && "The opening is still being dealt.", position.note];
  byId("note").textContent = (atEnd && record?.ending) || notes.filter(Boolean).join(" ");
  byId("events").textContent = position.events.join(" ");
  const counts = (position.pieces ?? []).map((number, side) =>
    swatch(offer, side, `${capitalised(offer.sides[side])} ${number}`),
  );
  byId("counts").replaceChildren(...counts);
  byId("board").dataset.ply = game.cursor;
  byId("run").textContent = game.canRun && game.running ? "Pause" : "Play";
  const usable = {
    undo: game.canUndo,
    hint: !position.winner,
    first: game.cursor > 0,
    back: game.cursor > 0,
    run: game.canRun,
    forward: !atEnd,
    latest: !atEnd,
    "play-on": !position.winner,
  };
  for (const [id, on] of Object.entries(usable)) byId(id).ariaDisabled = !on;
  byId("swap").hidden = Boolean(record);
  byId("play-on").hidden = !record;
  listMoves(game);
}

export function markMoves(worst) {
  for (const [at, { firstChild }] of [...byId("moves").children].entries()) {
    firstChild.classList.toggle("mistake", worst.some(({ ply }) => ply === at + 1));
  }
}

export function say(text, isError = false) {
  byId("message").textContent = text;
  byId("message").classList.toggle("error", isError);
}

/** Why a click on the board can do nothing now, or "" if it can. */
export function whyClosed({ position, personToMove, busy }, offer) {
  if (personToMove) return "";
  if (position.winner) return "The game is over. Step back to look at it, or start a new one.";
  const mover = capitalised(offer.sides[position.side]);
  return `It is ${mover}'s turn${busy === "thinking" ? "" : ". Press Play to let it move"}.`;
}

function headline(game, offer) {
  const { position, record, atEnd } = game;
  const winner = (atEnd && record?.winner) || position.winner;
  const named = (side) => capitalised(offer.sides[side]) + (record ? ` (${record.names[side]})` : "");
  if (winner) return winner === "draw" ? "A draw" : `${named(offer.sides.indexOf(winner))} wins`;
  const mover = named(position.side);
  if (game.busy === "thinking") return `${mover} is thinking…`;
  if (!atEnd) return `${mover} to move (${game.cursor} of ${game.moves.length})`;
  return game.personToMove ? `${mover} to move` : `${mover} to move (paused)`;
}

function listMoves(game) {
  const list = byId("moves");
  const hadFocus = list.contains(document.activeElement);
  const buttons = game.moves.map((move, ply) => {
    const current = ply + 1 === game.cursor;
    const onclick = () => game.goTo(ply + 1);
    const dealt = ply < game.record?.opening ? { className: "dealt", title: "Dealt as the opening" } : {};
    const properties = { onclick, ariaCurrent: current, tabIndex: current ? 0 : -1, ...dealt };
    return element("button", properties, move);
  });
  list.replaceChildren(...buttons.map((button) => element("li", {}, button)));
  byId("dealt").hidden = !game.record?.opening;
  const current = buttons[game.cursor - 1];
  list.scrollTop = current ? current.offsetTop - current.offsetHeight : 0;
  if (hadFocus) current?.focus({ preventScroll: true });
}
