// The menus: game, options, record, players and judge.

import { byId, capitalised, element, fill } from "./dom.js";

const PERSON = "";
const FIRST_STRENGTH = "club";

export function showCatalogue({ games, records }) {
  fill(
    byId("game"),
    games.map(({ name, title }) => [name, title]),
    games[0].name,
  );
  const titles = records.map((title, number) => [number, `${number + 1}. ${title}`]);
  fill(byId("record"), [["", "Choose a recorded game"], ...titles], "");
  byId("records").hidden = !records.length;
}

export function showOffer(offer, options) {
  document.title = `${offer.title} · wyb`;
  byId("rules").textContent = offer.rules ?? "Choose each move from the buttons under the board.";
  const inputs = Object.entries(offer.options).map(([name, range]) => {
    const value = options[name] ?? range.value;
    const input = element("input", { type: "number", required: true, name, ...range, value });
    return element("label", {}, capitalised(name.replaceAll("_", " ")), input);
  });
  byId("options").replaceChildren(...inputs);
  const judges = offer.agents.filter((agent) => agent.judges).map(({ name }) => [name, name]);
  fill(byId("judge"), judges, judges[0][0]);
}

export function chosenOptions() {
  const inputs = [...byId("options").querySelectorAll("input")];
  return Object.fromEntries(inputs.map((input) => [input.name, input.valueAsNumber]));
}

export const twoPeople = () => [0, 1].map(() => ({ agent: PERSON, strength: FIRST_STRENGTH }));

export function personAgainstAgent(offer) {
  const [first, second] = twoPeople();
  return [first, { ...second, agent: offer.agents[0].name }];
}

/** `record` names those who played a recorded game, in place of "You". */
export function showPlayers(offer, strengths, players, record, onChange) {
  const focused = byId("players").contains(document.activeElement) && document.activeElement.id;
  const rows = players.flatMap((player, side) => {
    const name = capitalised(offer.sides[side]);
    const menu = (field, label, choices, chosen) => {
      const onchange = ({ target }) =>
        onChange(players.with(side, { ...player, [field]: target.value }));
      const select = element("select", { id: `${field}-${side}`, ariaLabel: label, onchange });
      return fill(select, choices, chosen);
    };
    const person = [PERSON, record ? `${record.names[side]} (recorded)` : "You"];
    const agents = [person, ...offer.agents.map((agent) => [agent.name, agent.name])];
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
    const swatch = side === offer.dark_side ? "side dark" : "side";
    return [
      element("span", { className: offer.dark_side === null ? "" : swatch }, name),
      menu("agent", `${name}'s player`, agents, player.agent),
      strength,
    ];
  });
  byId("players").replaceChildren(...rows);
  if (focused) byId(focused).focus();
}
