// A kept game outlives the server, whose next run may offer other agents and records.

/** With its record, if it is from one, under a key that is the same in every run. */
export function withKey({ start, ...rest }, { results }) {
  const { record, ...others } = start;
  return { ...rest, start: record === undefined ? start : { ...others, key: results[record].key } };
}

/** Throws if this server lacks its game or its record. A person stands in for a missing agent. */
export function fitted({ start: { key, ...start }, players, ...rest }, { games, results }) {
  const offer = games.find(({ name }) => name === start.game);
  if (!offer) throw new Error(`this server does not offer ${start.game}.`);
  if (key) start.record = results.findIndex((result) => result.key === key);
  if (start.record < 0) throw new Error("this server does not have the record that it is from.");
  const isOffered = ({ agent }) => offer.agents.some(({ name }) => name === agent);
  const present = players.map((player) => (isOffered(player) ? player : { ...player, agent: "" }));
  return { ...rest, start, players: present };
}
