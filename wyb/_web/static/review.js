// The game's worst moves, and the features that a deeper search finds to differ.

import { ask } from "./api.js";
import { byId, capitalised, counted, element, figure, row, signed } from "./dom.js";

const [MISTAKES_A_SIDE, FEATURES_SHOWN] = [3, 8];

/** Each has its `ply`, counting from 1. Nobody chose a dealt move. */
const chosen = (reviews, record) =>
  reviews.flatMap((review, ply) => (ply > (record?.opening ?? 0) ? [{ ...review, ply }] : []));

export function worstMoves(reviews, record) {
  const mistakes = chosen(reviews, record).filter(({ mistake }) => mistake);
  mistakes.sort((a, b) => b.mistake.loss - a.mistake.loss || b.ply - a.ply);
  const ofSide = (side) => mistakes.filter(({ mover }) => mover === side);
  return mistakes.filter((each) => ofSide(each.mover).indexOf(each) < MISTAKES_A_SIDE);
}

export function showWorst(worst, { moves }, { sides }, isDone, onChoice) {
  const items = worst.map(({ ply, mover, mistake: { better, instead, result } }) => {
    const played = `${ply}. ${capitalised(sides[mover])} played ${moves[ply - 1]}: ${result}.`;
    const advice = `Better was ${better}: ${instead}.`;
    const onclick = () => onChoice(ply - 1, better, `${played} ${advice}`);
    const entry = element("button", { className: "entry", onclick }, played, element("small", {}, advice));
    return element("li", {}, entry);
  });
  // An answer must not take a button from under a finger.
  const list = byId("worst");
  if (list.textContent !== items.map((item) => item.textContent).join("")) list.replaceChildren(...items);
  byId("worst-title").textContent =
    !isDone ? "Looking for mistakes…" : items.length ? "Worst moves, with the mover's outlook" : "No mistake found";
}

/** If the judge played in the game, only its own moves can surprise it. */
export function surprisesIn(reviews, record, names, judge) {
  const isOwn = names.map((name) => name.split(",")[0] === judge.split(",")[0]);
  return chosen(reviews, record)
    .filter(({ mover, surprise }) => (isOwn[mover] || !isOwn.includes(true)) && Object.keys(surprise).length)
    .map(({ surprise }) => surprise);
}

export function showSurprises(surprises, where) {
  const mean = (part) => surprises.reduce((sum, each) => sum + part(each), 0) / surprises.length;
  const table = [...new Set(surprises.flatMap(Object.keys))].map((name) => {
    const change = (each) => each[name] ?? 0;
    return { name, change: mean(change), size: mean((each) => Math.abs(change(each))) };
  });
  const shown = table.filter(({ size }) => size).sort((a, b) => b.size - a.size).slice(0, FEATURES_SHOWN);
  const rows = shown.map(({ name, change, size }) => row([name], signed(change), figure(size)));
  byId("surprises").tBodies[0].replaceChildren(...rows);
  byId("surprises").caption.textContent =
    `After ${counted(surprises.length, "move")} in ${where}, a deeper search found less than the mover expected.`;
}

/** Adds up some recorded games, for as long as `isWanted`. */
export async function showSurprisesOf(numbers, game, agent, isWanted) {
  const surprises = [];
  for (const [done, number] of numbers.entries()) {
    const record = await ask(`records/${number}`);
    const reviews = [];
    for (let ply = record.opening + 1; ply <= record.moves.length && record.game === game; ply++) {
      reviews[ply] = await ask("review", { game, record: number, moves: record.moves.slice(0, ply), agent });
      if (!isWanted()) return;
    }
    surprises.push(...surprisesIn(reviews, record, record.names, agent));
    showSurprises(surprises, `${done + 1} of ${counted(numbers.length, "game")}`);
  }
}
