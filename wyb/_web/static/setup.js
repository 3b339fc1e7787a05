// The menus: game, options, players and judge.

import { byId, capitalised, element, fill, swatch } from "./dom.js";
import { browser } from "./saved.js";

const PERSON = "";
const FIRST_STRENGTH = "club";
const MISFITS = { unable: "cannot play this board", weakened: "plays this board without its network" };

/** For a menu. */
const entry = (name, misfits) => [name, misfits[name] ? `${name} (${MISFITS[misfits[name]]})` : name, misfits[name] === "unable"];

export function showGames(games) {
  const titles = games.map(({ name, title }) => [name, title]);
  fill(byId("game"), titles, games[0].name);
}

export function showOffer(offer, options, misfits) {
  document.title = `${offer.title} · wyb`;
  byId("rules").textContent = offer.rules ?? "This game's file has no docstring to say its rules.";
  const letters = [...new Set(offer.symbols.map((pair) => pair.join(" ")))];
  byId("letters").textContent = letters.join(" · ");
  const inputs = Object.entries(offer.options).map(([name, range]) => {
    const value = options[name] ?? range.value;
    const input = element("input", { type: "number", required: true, name, ...range, value });
    return element("label", {}, capitalised(name.replaceAll("_", " ")), input);
  });
  byId("options").replaceChildren(...inputs);
  const judges = offer.agents.filter((agent) => agent.judges).map(({ name }) => entry(name, misfits));
  const fit = judges.filter(([, , isUnable]) => !isUnable);
  const chosen = fit.find(([name]) => name === browser.get(`judge of ${offer.name}`));
  fill(byId("judge"), judges, (chosen ?? fit[0] ?? judges[0])[0]);
}

/** What the agents in use make of the options that have been typed. */
export function showMisfits(misfits, players) {
  const names = [...new Set([...players.map(({ agent }) => agent), byId("judge").value])];
  const said = (name) => `${name} ${MISFITS[misfits[name]]}${misfits[name] === "unable" ? ", so another will" : ""}.`;
  byId("misfits").textContent = names.filter((name) => misfits[name]).map(said).join(" ");
}

export function able(players, offer, misfits) {
  const { name } = offer.agents.find((agent) => misfits[agent.name] !== "unable");
  return players.map((player) => (misfits[player.agent] === "unable" ? { ...player, agent: name } : player));
}

export function chosenOptions() {
  const inputs = [...byId("options").querySelectorAll("input")];
  return Object.fromEntries(inputs.map((input) => [input.name, input.valueAsNumber]));
}

export const twoPeople = () => [0, 1].map(() => ({ agent: PERSON, strength: FIRST_STRENGTH }));

export function personAgainstAgent(offer, personsSide = 0) {
  const agent = { agent: offer.agents[0].name, strength: FIRST_STRENGTH };
  return twoPeople().with(1 - personsSide, agent);
}

/** `record` names those who played a recorded game, in place of "You". */
export function showPlayers(offer, strengths, { players, record, position }, onChange) {
  const focused = byId("players").contains(document.activeElement) && document.activeElement.id;
  const rows = players.flatMap((player, side) => {
    const name = capitalised(offer.sides[side]);
    const menu = (field, label, choices, chosen) => {
      const onchange = ({ target }) =>
        onChange(players.with(side, { ...player, [field]: target.value }));
      const properties = { id: `${field}-${side}`, ariaLabel: label, disabled: record, onchange };
      return fill(element("select", properties), choices, chosen);
    };
    const person = [PERSON, record ? `${record.names[side]} (recorded)` : "You"];
    const agents = [person, ...offer.agents.map((agent) => entry(agent.name, position.misfits))];
    const fixed = player.agent
      ? offer.agents.find((agent) => agent.name === player.agent).limit
      : "–";
    const levels = Object.entries(strengths).map(([level, limit]) => [
      level,
      `${capitalised(level)}: ${limit}`,
    ]);
    const strength = menu(
      "strength",
      `${name}'s strength`,
      fixed ? [[player.strength, fixed]] : levels,
      player.strength,
    );
    strength.disabled = Boolean(fixed);
    return [
      swatch(offer, side, name),
      menu("agent", `${name}'s player`, agents, player.agent),
      strength,
    ];
  });
  byId("players").replaceChildren(...rows);
  if (focused) byId(focused).focus();
}
