// The menu of recorded games, and its filter.

import { byId, fill } from "./dom.js";
import { tab } from "./saved.js";

export function showRecords({ records, results }) {
  const losers = [...new Set(results.map(({ loser }) => loser))];
  const count = (loser) => results.filter((each) => each.loser === loser).length;
  const filters = losers.map((loser) => [
    JSON.stringify(loser),
    `${loser === null ? "Not lost" : `Lost by ${loser}`} (${count(loser)})`,
  ]);
  const kept = filters.some(([value]) => value === tab.get("filter")) ? tab.get("filter") : "";
  fill(byId("filter"), [["", `All (${records.length})`], ...filters], kept);
  const list = () => {
    const filter = byId("filter").value;
    tab.set("filter", filter);
    const titles = records
      .map((title, number) => [number, `${number + 1}. ${title}`])
      .filter(([number]) => !filter || filter === JSON.stringify(results[number].loser));
    const shown = byId("record").value;
    fill(byId("record"), [["", "Choose a recorded game"], ...titles], "");
    markRecord(shown);
  };
  byId("filter").onchange = list;
  list();
  byId("records").hidden = byId("add-up").hidden = !records.length;
}

export const listedRecords = () => [...byId("record").options].slice(1).map(({ value }) => Number(value));

export function markRecord(number) {
  byId("record").value = number;
  if (byId("record").selectedIndex < 0) byId("record").value = "";
}
