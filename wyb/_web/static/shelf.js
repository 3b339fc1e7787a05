// Every game, kept as it is played. Each has a key of its own, so tabs never overwrite each other.

import { byId, capitalised, counted, element } from "./dom.js";
import { browser, tab } from "./saved.js";

const VERSION = 1;
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

const isReadable = (game) => game?.start && game.moves && (game.version ?? VERSION) === VERSION;
const origin = ({ start }) => start.key ?? JSON.stringify(start);

/** Whether `longer` is the same game as `shorter`, or goes on from it. */
export const includes = (longer, shorter) =>
  origin(longer) === origin(shorter) &&
  shorter.moves.every((move, ply) => move === longer.moves[ply]);

/** The newest first, each with its `key`. */
function stored() {
  const keys = browser.keys().filter((key) => key.startsWith("game "));
  const games = keys.map((key) => ({ ...browser.get(key), key })).filter(isReadable);
  return games.sort((a, b) => b.time - a.time);
}

/** It replaces those that it goes on from. Returns whether it is safe. A record is in its menu. */
export function keep(game) {
  const games = stored();
  if (game.record || !game.moves.length || games.some((each) => includes(each, game))) return true;
  const time = Date.now();
  const isKept = browser.set(`game ${time} ${Math.random()}`, { ...game, version: VERSION, time });
  for (const each of games) if (isKept && includes(game, each)) browser.remove(each.key);
  return isKept;
}

/** Where this tab left off, or else any tab: in that kind of game, or in any. */
export const lastShown = (name, inThisTab) =>
  (inThisTab ? [tab] : [tab, browser]).map((it) => it.get(name ? `playing ${name}` : "playing")).find(isReadable);

export function noteShown(game) {
  for (const key of ["playing", `playing ${game.start.game}`]) {
    for (const it of [tab, browser]) it.set(key, { ...game, version: VERSION });
  }
}

// Release 1 kept its games for the tab alone.
if ((tab.get("shelf") ?? []).toReversed().every(keep)) tab.remove("shelf");

export function showShelf(current, offerOf, onChoice) {
  const earlier = stored().filter((each) => !current || current.record || !includes(current, each));
  const items = earlier.map((game) => {
    const { start, players, moves, winner, time, key } = game;
    const options = Object.entries(start.options ?? {}).map((pair) => `, ${pair.join(" ")}`);
    const names = players.map(({ agent }) => agent || "you").join(" against ");
    const result = winner === "draw" ? "Drawn" : winner ? `${capitalised(winner)} won` : "Unfinished";
    const title = `${offerOf(start.game)?.title ?? start.game}${options.join("")}: ${names}`;
    const facts = `${result}, ${counted(moves.length, "move")}, to ${moves.at(-1)}`;
    const details = element("small", {}, `${facts} · ${clock.format(time)}`);
    const discard = () => {
      if (confirm(`Delete this game for good?\n${title}\n${facts}`)) browser.remove(key);
      showShelf(current, offerOf, onChoice);
    };
    return element(
      "li",
      {},
      element("button", { className: "entry", onclick: () => onChoice(game) }, title, details),
      element("button", { ariaLabel: "Delete", title: "Delete", onclick: discard }, "×"),
    );
  });
  byId("earlier").replaceChildren(...items);
  byId("shelf").hidden = !items.length;
}

/** Throws if this server lacks its game or its record. A person stands in for a missing agent. */
export function fitted({ start: { ...start }, players, ...rest }, { games, results }) {
  const offer = games.find(({ name }) => name === start.game);
  if (!offer) throw new Error(`This server does not offer ${start.game}.`);
  if (start.key) start.record = results.findIndex(({ key }) => key === start.key);
  if (start.record < 0) throw new Error("This server lacks the record that the game is from.");
  const isOffered = ({ agent }) => offer.agents.some(({ name }) => name === agent);
  const present = players.map((player) => (isOffered(player) ? player : { ...player, agent: "" }));
  return { ...rest, start, players: present };
}
